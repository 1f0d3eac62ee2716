#include <iostream>

#include "CLI/launcher/Launcher.h"
#include "CommandLine.h"
#include "Commands.h"
#include "Messages.h"
#include "Posix.h"
#include "files/Draft.h"

int main(int argc, char** argv) {
  using namespace voxa::detail;
  using namespace voxa::detail::cli;
  if (AsksToRun(argc, argv)) {
    return RunWithPlugin(argc, argv); // First, since the program would inherit what is done to signals.
  }
  try {
    SurviveClosedStreams();
    OnInterrupt(Draft::DiscardAll);
    const std::optional<Request> request = ParseCommandLine(argc, argv);
    const int status = request ? std::visit([](const auto& command) { return Run(command); }, *request) : 0;
    // A filter's result is its files, which a summary that nobody reads does not spoil.
    const bool printsResult = !request || !std::holds_alternative<FilterRequest>(*request);
    return std::cout.flush() || !printsResult ? status : kFailed;
  } catch (const ArgumentError& error) {
    Complain(Cause(error) + " (see voxa --help)");
    return kWrongUsage;
  } catch (const std::exception& error) {
    Complain(Cause(error));
    return kFailed;
  }
}
