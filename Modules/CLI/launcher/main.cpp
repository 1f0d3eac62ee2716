// A command that only has `voxa run`, for an environment that lacks the libraries of the file formats.

#include <iostream>

#include "CLI/launcher/Launcher.h"

int main(int argc, char** argv) {
  using namespace voxa::detail::cli;
  if (AsksToRun(argc, argv)) {
    return RunWithPlugin(argc, argv);
  }
  std::cerr << "voxa: this build has one command. " << kRunSummary << '\n';
  return 2;
}
