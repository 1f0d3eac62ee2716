#define CATCH_CONFIG_RUNNER
#include <itkMultiThreaderBase.h>

#include <catch2/catch.hpp>

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizers look for these names.

/// LLVM, inside PoCL, replaces a thread's signal stack, which AddressSanitizer would then try to unmap.
extern "C" const char* __asan_default_options() {
  return "use_sigaltstack=0";
}

/// PoCL never frees its compiler.
extern "C" const char* __lsan_default_suppressions() {
  return "leak:libpocl\nleak:libLLVM\n";
}

// NOLINTEND(bugprone-reserved-identifier)

int main(int argc, char** argv) {         // NOLINT(bugprone-exception-escape)
  itk::Object::GlobalWarningDisplayOff(); // Stock ITK warns of each Gaussian kernel that it cuts off.
#ifdef __SANITIZE_THREAD__
  // The sanitizer cannot see the waits inside ITK's pool, which is not compiled for it, but it sees
  // pthread_join.
  itk::MultiThreaderBase::SetGlobalDefaultThreader(itk::MultiThreaderBase::ThreaderEnum::Platform);
#endif
  return Catch::Session().run(argc, argv);
}
