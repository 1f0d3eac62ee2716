// Loads, calls and unloads a plug-in twice. It links neither Voxa nor ITK.

#include <dlfcn.h>

#include <iostream>

int main(int argc, char** argv) {
  for (int round = 0; round < 2; ++round) {
    void* plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW) : nullptr;
    if (plugin == nullptr) {
      std::cerr << "the plug-in did not load\n";
      return 1;
    }
    std::cout << reinterpret_cast<int (*)()>(dlsym(plugin, "SmoothSevens"))() << '\n';
    dlclose(plugin);
  }
}
