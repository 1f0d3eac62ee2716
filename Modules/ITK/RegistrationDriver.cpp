#include "voxa/detail/RegistrationDriver.h"

#include <chrono>

#include "Core/Scoped.h"
#include "ITK/Exceptions.h"
#include "ITK/StockScope.h"

namespace voxa::detail {

void RegistrationDriver::Drive(const std::function<RunReport(const BackendRequest&)>& accelerated,
                               const std::function<void()>& stock) const {
  const auto start = std::chrono::steady_clock::now();
  m_LastRun = WithItkExceptions(m_Object.GetNameOfClass(), [&] {
    const BackendRequest request = ResolveWithinStock(m_Backend);
    RunReport report = StockReport(request);
    try {
      if (request.backend != Backend::ITK) {
        return accelerated(request);
      }
    } catch (const NotAccelerated& limit) {
      if (request.isStrict) {
        throw Error(std::string("only the ITK back end can run this, since ") + limit.what());
      }
      report = StockReport(request, &limit);
    }
    stock();
    return report;
  });
  m_LastRun.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  if (std::string kind = m_LastRun.device + m_LastRun.reason; kind != m_Logged) {
    m_Logged = std::move(kind);
    LogRun(m_Object.GetNameOfClass(), m_LastRun);
  }
}

void RegistrationDriver::KeepInnerOnStock(const std::function<void()>& body) const {
  const Scoped stays(t_StaysWithStock, t_StaysWithStock || m_Backend == Backend::ITK);
  body();
}

} // namespace voxa::detail
