// What VOXA_LOG prints: a line for each run, and a summary when the process ends.

#include <iostream>
#include <locale>
#include <map>
#include <mutex>
#include <sstream>

#include "Core/Environment.h"
#include "voxa/detail/Executor.h"

namespace voxa::detail {
namespace {

class Summary {
public:
  /// It is never destroyed, since other threads may still be filtering at exit.
  static Summary& Instance() {
    static Summary& summary = *new Summary;
    return summary;
  }

  void Add(const std::string& name, const RunReport& report) {
    std::ostringstream title;
    title << name << " on " << report.backend;
    const bool fellBack = report.backend == Backend::ITK || report.reason.rfind("fell back", 0) == 0;
    title << (fellBack ? " (" + report.reason + ")" : "");
    const std::lock_guard lock(m_Mutex);
    Total& total = m_Totals[{report.backend == Backend::ITK, title.str()}];
    ++total.runs;
    total.seconds += report.seconds;
  }

private:
  struct Total {
    std::uint64_t runs = 0;
    double seconds = 0;
  };

  Summary() {
    std::atexit([] { Instance().Print(); });
  }

  void Print() {
    const std::lock_guard lock(m_Mutex);
    std::ostringstream text;
    text.imbue(std::locale::classic());
    text.precision(4);
    std::optional<bool> section;
    for (const auto& [key, total] : m_Totals) {
      if (std::exchange(section, key.first) != key.first) {
        text << (key.first ? "voxa: these ran on stock ITK:\n" : "voxa: these ran on Voxa:\n");
      }
      text << "  " << key.second << ": " << total.runs << (total.runs == 1 ? " run, " : " runs, ")
           << total.seconds * 1000 << " ms\n";
    }
    std::cerr << text.str();
  }

  std::mutex m_Mutex;
  std::map<std::pair<bool, std::string>, Total> m_Totals; ///< By whether it ran on stock, and its title.
};

} // namespace

void LogRun(const std::string& name, const RunReport& report) {
  if (!LoggingFromEnvironment()) {
    return;
  }
  std::ostringstream line;
  line.imbue(std::locale::classic());
  line.precision(4);
  line << "voxa: " << name << " on " << report.backend << " (" << report.device << ") in "
       << report.seconds * 1000 << " ms, " << report.slabs << (report.slabs == 1 ? " slab, " : " slabs, ")
       << DescribeBytes(static_cast<double>(report.uploadedBytes)) << " up, "
       << DescribeBytes(static_cast<double>(report.downloadedBytes)) << " down: " << report.reason << '\n';
  std::cerr << line.str();
  Summary::Instance().Add(name, report);
}

} // namespace voxa::detail
