#include "voxa/detail/ItkGlobals.h"

#include <itkDataObject.h>
#include <itkImageSourceCommon.h>
#include <itkMultiThreaderBase.h>
#include <itkObjectFactoryBase.h>
#include <itkOutputWindow.h>
#include <itkThreadPool.h>

#include <mutex>

namespace voxa::detail {
namespace {

/// These are made while Voxa loads, since the application's threads may be making stock images by the time of
/// its first filter. The rest must wait: it depends on settings that the application may yet change.
struct PlainGlobals {
  PlainGlobals() noexcept {
    itk::TimeStamp().Modified();
    itk::Object::GetGlobalWarningDisplay();
    itk::DataObject::GetGlobalReleaseDataFlag();
    itk::ObjectFactoryBase::GetStrictVersionChecking();
    itk::MultiThreaderBase::GetGlobalMaximumNumberOfThreads();
    itk::ThreadPool::GetDoNotWaitForThreads();
  }
};

const PlainGlobals g_PlainGlobals;

} // namespace

void MakeItkGlobals() {
  static std::once_flag once;
  std::call_once(once, [] {
    itk::ObjectFactoryBase::GetRegisteredFactories();
    itk::OutputWindow::GetInstance();
    itk::ImageSourceCommon::GetGlobalDefaultSplitter();
    itk::MultiThreaderBase::GetGlobalDefaultNumberOfThreads();
  });
}

void StartItkThreads() {
  static std::once_flag once;
  std::call_once(once, [] {
    MakeItkGlobals();
    itk::MultiThreaderBase::New();
  });
}

} // namespace voxa::detail
