#pragma once

#include <catch2/catch.hpp>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "Picture.h"
#include "Surroundings.h"

namespace voxa::testing {

using Values = std::vector<double>;
using Catch::Contains;

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

/// A new, empty working folder, and a shell there that knows `voxa`, `unu`, $SOURCE and $BRAIN.
class Shell {
public:
  Shell();
  Shell(const Shell&) = delete;
  Shell& operator=(const Shell&) = delete;
  ~Shell();

  Outcome Run(const std::string& script) const;

  /// Requires success without a warning, and returns the standard output.
  std::string Succeed(const std::string& script) const;

  /// Requires this status, with one line that has each of the words, and that the folder is as it was.
  void Fail(const std::string& script, int status, const std::vector<std::string>& words) const;

  /// The samples of a NRRD file as unu reads them.
  Values Samples(const std::string& file) const;

  nlohmann::json Info(const std::string& file) const;

private:
  TemporaryFolder m_Folder;
  std::filesystem::path m_Before = std::filesystem::current_path();
};

void WriteFile(const std::filesystem::path& path, const std::string& contents);
std::string ReadFile(const std::filesystem::path& path);

/// A text NRRD. `fields` are further lines of its header.
void WriteNrrd(const std::string& path, const std::string& type, const std::vector<int>& sizes,
               const Values& values, const std::string& fields = "");

/// With spaces between them.
std::string Join(const std::vector<std::string>& words);

/// 0, 1, 2 and so on.
Values Ramp(int count);

/// With stock ITK, by its extension: a 3-D image with the components that ITK finds.
Picture ReadWithItk(const std::string& path);

} // namespace voxa::testing
