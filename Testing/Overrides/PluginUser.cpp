// Stands for a program that knows nothing of Voxa. It asks ITK's factory for each class that its arguments
// name, as typeid would, and then prints the names of Voxa's libraries that it has loaded.

#include <itkObjectFactoryBase.h>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <set>

int main(int argc, char** argv) { // NOLINT(bugprone-exception-escape)
  for (int argument = 1; argument < argc; ++argument) {
    const itk::LightObject::Pointer made = itk::ObjectFactoryBase::CreateInstance(argv[argument]);
    if (made) {
      made->UnRegister(); // As New() does. A filter that is never freed leaves ITK's threads running during
                          // exit.
    }
    std::cout << (made ? "made" : "none") << '\n';
  }
  std::set<std::string> libraries;
  std::ifstream maps("/proc/self/maps");
  for (std::string word; maps >> word;) {
    if (const std::string name = std::filesystem::path(word).filename(); name.rfind("libvoxa", 0) == 0) {
      libraries.insert(name.substr(0, name.find('.')));
    }
  }
  for (const std::string& name : libraries) {
    std::cout << name << '\n';
  }
}
