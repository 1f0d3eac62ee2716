#include "CLI/launcher/Launcher.h"

#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <iostream>

#include "Core/Environment.h"
#include "Core/System.h"

namespace voxa::detail::cli {

bool AsksToRun(int argc, char** argv) {
  return argc > 1 && std::string(argv[1]) == "run";
}

int RunWithPlugin(int argc, char** argv) {
  constexpr const char* kVariable = "ITK_AUTOLOAD_PATH";
  const std::string first = argc > 2 ? argv[2] : "--";
  const bool asksForHelp = first == "--help" || first == "-h";
  char** const program = argv + (first == "--" ? 3 : 2);
  if (asksForHelp || program >= argv + argc) {
    (asksForHelp ? std::cout : std::cerr << "voxa: ") << kRunSummary << '\n';
    return asksForHelp ? 0 : 2;
  }
  const std::filesystem::path folder =
      (ExecutablePath().parent_path() / VOXA_PLUGIN_FROM_PROGRAMS).lexically_normal();
  if (!std::filesystem::is_directory(folder)) {
    std::cerr << "voxa: there is no plug-in in " << folder.string()
              << "; it is built on Linux, with VOXA_BUILD_OVERRIDES and a shared ITK\n";
    return 1;
  }
  std::string folders = folder.string();
  for (const std::string& other : ListFromEnvironment(kVariable)) {
    folders += other != folder.string() ? ":" + other : "";
  }
  setenv(kVariable, folders.c_str(), 1);
  execvp(*program, program);
  const int cause = errno;
  std::cerr << "voxa: cannot run " << *program << ": " << std::strerror(cause) << '\n';
  return cause == ENOENT ? 127 : 126; // As a shell does.
}

} // namespace voxa::detail::cli
