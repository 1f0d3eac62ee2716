#include "voxa/detail/ApplicationThreads.h"

#include <itkMultiThreaderBase.h>
#include <itkPlatformMultiThreader.h>
#include <itkPoolMultiThreader.h>
#include <itkProcessObject.h>

#include <algorithm>

#include "Core/System.h"
#include "Runtime/threads/PoolThreads.h"
#include "voxa/detail/ItkGlobals.h"

namespace voxa::detail {
namespace {

Threads ThreadsOf(const itk::MultiThreaderBase::Pointer& threader, itk::ThreadIdType workUnits) {
  threader->SetNumberOfWorkUnits(workUnits);
  // A threader that was made while a stock filter was starting the pool believes that it has no threads.
  const int count = std::max(static_cast<int>(std::min(workUnits, threader->GetMaximumNumberOfThreads())), 1);
  if (dynamic_cast<itk::PoolMultiThreader*>(threader.GetPointer()) != nullptr) {
    return {count, [pool = std::make_shared<PoolThreads>()](
                       int workers, const std::function<void(int)>& body) { pool->Run(workers, body); }};
  }
  return {count, [threader](int workers, const std::function<void(int)>& body) {
            threader->ParallelizeArray(
                0, workers, [&](itk::SizeValueType worker) { body(static_cast<int>(worker)); }, nullptr);
          }};
}

} // namespace

Threads ApplicationThreads(const itk::ProcessObject* filter) {
  if (IsExiting() || IsForkedChild()) {
    return UnpooledThreads(); // The pool's threads are gone.
  }
  if (filter != nullptr && filter->GetMultiThreader() != nullptr) {
    return ThreadsOf(filter->GetMultiThreader(), filter->GetNumberOfWorkUnits());
  }
  StartItkThreads();
  return ThreadsOf(itk::MultiThreaderBase::New(), itk::MultiThreaderBase::GetGlobalDefaultNumberOfThreads());
}

Threads UnpooledThreads() {
  if (IsExiting()) {
    return {};
  }
  MakeItkGlobals();
  return ThreadsOf(itk::PlatformMultiThreader::New(),
                   itk::MultiThreaderBase::GetGlobalDefaultNumberOfThreads());
}

} // namespace voxa::detail
