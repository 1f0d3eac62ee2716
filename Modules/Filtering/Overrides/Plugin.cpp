// The plug-in that ITK loads from ITK_AUTOLOAD_PATH, on Linux.
//
// It links neither ITK nor Voxa: merely loading a second version of ITK into a process can crash it. Only
// when the process has the very ITK that Voxa was built for does it load the overrides. It cannot refuse by
// returning null from itkLoad, since ITK uses that result unchecked. So itkLoad is an indirect function,
// which resolves to nothing when ITK looks it up.

#include <dlfcn.h>

#include <cstdio>
#include <cstring>

namespace {

using Load = void* (*)();

/// Null if the process has not loaded the shared ITK that Voxa links, and has no other that it exports.
const char* FindItkVersion(bool& isOurLibrary) {
  constexpr const char* kGetVersion = "_ZN3itk7Version13GetITKVersionEv"; // itk::Version::GetITKVersion()
  void* ours = dlopen(VOXA_ITK_LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
  isOurLibrary = ours != nullptr;
  void* getVersion = dlsym(RTLD_DEFAULT, kGetVersion);
  if (getVersion == nullptr && isOurLibrary) {
    getVersion = dlsym(ours, kGetVersion);
  }
  return getVersion != nullptr ? reinterpret_cast<const char* (*)()>(getVersion)() : nullptr;
}

} // namespace

extern "C" {

Load ResolveItkLoad() {
  bool isOurLibrary = false;
  const char* version = FindItkVersion(isOurLibrary);
  if (!isOurLibrary || version == nullptr || std::strcmp(version, VOXA_ITK_VERSION) != 0) {
    std::fprintf(stderr, "voxa: the plug-in is not used: it needs shared ITK %s, but this program has %s\n",
                 VOXA_ITK_VERSION, version != nullptr ? version : "a static ITK");
    return nullptr;
  }
  void* overrides = dlopen(VOXA_OVERRIDES_LIBRARY, RTLD_NOW);
  if (overrides == nullptr) {
    std::fprintf(stderr, "voxa: the plug-in is not used: %s\n", dlerror());
    return nullptr;
  }
  return reinterpret_cast<Load>(dlsym(overrides, "VoxaMakeFactory"));
}

void* itkLoad() __attribute__((ifunc("ResolveItkLoad")));

} // extern "C"
