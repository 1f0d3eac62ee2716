#pragma once

#include <map>
#include <string>

#include "FaultyDriver.h"
#include "Paths.h"
#include "Surroundings.h"

/// A driver is loaded once in a process, so each of these tests plays its scenarios in processes of their
/// own. A scenario is a test case with the tag [.scenario].
namespace voxa::testing {

/// A user's machine: the faulty driver, and a disk cache that starts empty.
class Machine {
public:
  explicit Machine(const std::string& faults = "");

  /// Runs a scenario in a new process, and requires that it passes. Returns what it printed.
  std::string Play(const std::string& scenario, const std::string& expected = "") const;

  /// Runs a shell command, and requires that it succeeds. Returns what it printed.
  std::string Run(const std::string& command) const;

  /// How often the driver has noted "load" or "compile" in the helper, or elsewhere, since the last Play
  /// began.
  int Count(const std::string& event, bool inHelper) const;

  const TemporaryFolder folder;
  std::map<std::string, std::string> environment;
};

/// In a scenario: the text that Play was told to expect, and the driver.
std::string Expected();
DriverState& Driver();

/// A path within the build tree that this program runs from.
std::filesystem::path BuiltFile(const std::string& relative);

} // namespace voxa::testing
