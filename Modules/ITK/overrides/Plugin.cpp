// The plug-in that ITK loads from ITK_AUTOLOAD_PATH, on Linux.
//
// Every ITK in a process reads that variable, and a process may hold several: SimpleITK and ITK's own Python
// modules each have a copy built in. So the plug-in links neither ITK nor Voxa, and loads its factory only
// when the very ITK that Voxa was built for asks for it. It cannot refuse by returning null from itkLoad,
// since ITK uses that result unchecked. So itkLoad is an indirect function, which resolves to nothing when
// another ITK looks it up.

#include <dlfcn.h>
#include <execinfo.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>

namespace {

using Load = void* (*)();

constexpr const char* kGetVersion = "_ZN3itk7Version13GetITKVersionEv"; // itk::Version::GetITKVersion()

/// Whether the look-up in hand comes from the object factory of the library that holds this function. Only
/// the dynamic loader and ITK's thin wrappers of it lie in between, so the nearest frames of the stack tell.
bool IsAskedByLibraryOf(const void* function) {
  constexpr const char* kFactoryClass = "itk17ObjectFactoryBase";
  Dl_info library{};
  if (dladdr(function, &library) == 0) {
    return false;
  }
  std::array<void*, 24> frames{};
  const int count = backtrace(frames.data(), static_cast<int>(frames.size()));
  return std::any_of(frames.begin(), frames.begin() + count, [&](const void* frame) {
    Dl_info caller{};
    return dladdr(frame, &caller) != 0 && caller.dli_fbase == library.dli_fbase &&
           caller.dli_sname != nullptr && std::strstr(caller.dli_sname, kFactoryClass) != nullptr;
  });
}

Load Refuse(const char* why, const char* detail = "") {
  std::fprintf(stderr, "voxa: the plug-in is not used: it needs shared ITK %s, but %s%s\n", VOXA_ITK_VERSION,
               why, detail);
  return nullptr;
}

} // namespace

extern "C" {

Load ResolveItkLoad() {
  void* library = dlopen(VOXA_ITK_LIBRARY, RTLD_LAZY | RTLD_NOLOAD);
  void* ours = library != nullptr ? dlsym(library, kGetVersion) : nullptr;
  // The overrides would bind to an ITK that the program exports, whichever ITK asked for them.
  for (void* getVersion : {dlsym(RTLD_DEFAULT, kGetVersion), ours}) {
    const char* version = getVersion != nullptr ? reinterpret_cast<const char* (*)()>(getVersion)() : nullptr;
    if (version != nullptr && std::strcmp(version, VOXA_ITK_VERSION) != 0) {
      return Refuse("this program has ", version);
    }
  }
  if (ours == nullptr || !IsAskedByLibraryOf(ours)) {
    return Refuse("another copy of ITK asked for it");
  }
  void* factory = dlopen(VOXA_FACTORY_LIBRARY, RTLD_NOW);
  if (factory == nullptr) {
    std::fprintf(stderr, "voxa: the plug-in is not used: %s\n", dlerror());
    return nullptr;
  }
  return reinterpret_cast<Load>(dlsym(factory, "VoxaMakeFactory"));
}

void* itkLoad() __attribute__((ifunc("ResolveItkLoad")));

} // extern "C"
