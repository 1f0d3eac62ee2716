#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "voxa/Backend.h"

/// What a test finds, or sets up, around the code under test.
namespace voxa::testing {

/// OpenCL, where the build has it, and the CPU.
std::vector<Backend> AcceleratedBackends();

/// Sets or unsets an environment variable until the end of the scope.
class ScopedVariable {
public:
  ScopedVariable(std::string name, const std::optional<std::string>& value);
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable();

private:
  void Set(const std::optional<std::string>& value) const;

  std::string m_Name;
  std::optional<std::string> m_Before;
};

/// A new folder, removed with its contents at the end of the scope.
struct TemporaryFolder {
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  std::filesystem::path path;
};

/// Where the real data is. If it is absent, the test is reported as skipped and the path is empty.
std::filesystem::path SharedDataFolder();

/// The volume that comes with the project. VOXA_TEST_BRAIN names a copy, for a machine without the source.
std::filesystem::path BundledBrain();

/// Has the test runner list this test as skipped.
void ReportSkipped(const std::string& why);

} // namespace voxa::testing
