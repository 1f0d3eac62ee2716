#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "Formats.h"
#include "Frontend/Chain.h"
#include "voxa/Backend.h"

/// What the command can be asked to do. Each Run returns the exit status, or throws.
namespace voxa::detail::cli {

using namespace formats;

inline constexpr int kFailed = 1;
inline constexpr int kWrongUsage = 2;

/// A file that an option of one of the calls names.
struct Attachment {
  std::size_t call;
  const Parameter* parameter;
  std::string pattern; ///< The path as it was given, which may hold {dir} and {name}.
  std::string key;     ///< Its name, if the parameter takes several.
  // NOLINTBEGIN(readability-redundant-member-init): lets a braced list leave them out.
  Image image{};   ///< Its header, once it is loaded. That of a transform file has no axes.
  Series pixels{}; ///< Absent for a grid. Only a paired image has more than one array.
  std::optional<Mapping> transform{}; ///< Of a transform file.
  // NOLINTEND(readability-redundant-member-init)
};

inline bool Registers(const Call& call) {
  return call.step->name == "register";
}

struct FilterRequest {
  std::vector<std::string> inputs;
  std::string output;
  std::vector<Call> calls;
  std::vector<Attachment> attachments;
  InputFiles inputFiles; ///< Every file that the run reads.
  std::optional<PixelType> type;
  bool isItkExact = false;
  Backend backend = Backend::Auto;
  std::string device;
  ReadOptions reading;
  std::string format;
  std::string preview;
  std::string overlay;
  std::array<std::string, 2> savedTransforms; ///< Where a registration's transform goes, and its inverse.
  std::string relativeTo;
  bool replacesInputs = false;
  bool skipsExisting = false;
  bool leavesUncompressed = false;
  bool isQuiet = false;
};

struct InfoRequest {
  std::vector<std::string> inputs;
  ReadOptions reading;
  bool asJson = false;
};

/// What the commands that print tables share. The path of a second image may hold {dir} and {name}.
struct TableRequest {
  enum class Style { Text, Json, Csv };

  std::vector<std::string> inputs;
  Backend backend = Backend::Auto;
  ReadOptions reading;
  Style style = Style::Text;
};

struct StatsRequest : TableRequest {
  std::string mask;
  std::string labels;
  std::vector<double> percentiles;
};

/// The last of the inputs is the one that the others are compared with.
struct CompareRequest : TableRequest {};

struct DoctorRequest {
  bool resets = false;
};

struct StepsRequest {};

using Request =
    std::variant<FilterRequest, InfoRequest, StatsRequest, CompareRequest, DoctorRequest, StepsRequest>;

int Run(FilterRequest request);
int Run(const InfoRequest& request);
int Run(const StatsRequest& request);
int Run(const CompareRequest& request);
int Run(const DoctorRequest& request);
int Run(const StepsRequest& request);

} // namespace voxa::detail::cli
