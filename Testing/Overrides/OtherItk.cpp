// Passes for a program with another version of ITK, and looks for the plug-in's entry point as ITK does.

#include <dlfcn.h>

#include <iostream>

namespace itk {

struct Version {
  static const char* GetITKVersion();
};

const char* Version::GetITKVersion() {
  return "4.13.3";
}

} // namespace itk

int main(int argc, char** argv) {
  void* plugin = argc == 2 ? dlopen(argv[1], RTLD_LAZY) : nullptr;
  if (plugin != nullptr && dlsym(plugin, "itkLoad") == nullptr) {
    std::cerr << "There is no entry point.\n";
  }
}
