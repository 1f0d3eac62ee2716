#include "SavedTransforms.h"

#include <algorithm>
#include <set>

#include "ApplySteps.h"
#include "Attachments.h"
#include "Filters/registration/Registration.h"
#include "Frontend/SecondImages.h"
#include "Messages.h"
#include "Samples.h"
#include "Units.h"
#include "transforms/TransformFile.h"
#include "voxa/detail/ApplicationThreads.h"

namespace voxa::detail::cli {
namespace fs = std::filesystem;
namespace {

constexpr std::array<const char*, 2> kSavingOptions = {"--save-transform", "--save-inverse"};

void RequireFormatFor(const Call& call, const std::string& option, const std::string& path) {
  const bool isSyn =
      call.arguments.NumberOr("model", static_cast<double>(RegistrationSettings::Model::Syn)) ==
      static_cast<double>(RegistrationSettings::Model::Syn);
  if (IsTransformFile(path) ? isSyn && !HoldsFields(path) : ExtensionOf(path).empty()) {
    throw ArgumentError(option + " must end in .h5" +
                        (isSyn ? " for the model syn" : ", .mat, .tfm or .txt") +
                        ", or name an image for a displacement field; " + path + " does neither");
  }
}

/// The whole mapping as one field on the grid of the header, whose unit it has.
Image FieldOf(const Mapping& mapping, const Image& header, const FilterRequest& request) {
  const Grid grid = GridOf(header);
  Image field;
  field.type = SampleType::Float32;
  field.axes = {{grid.dimension, false, "vector"}};
  for (int axis = 0; axis < grid.dimension; ++axis) {
    field.axes.push_back({grid.size[axis], true, ""});
  }
  field.geometry = grid;
  field.unit = header.unit;
  field.takesOtherGrid = field.isRegridded = true;
  field.gridHeader = header.takesOtherGrid ? header.gridHeader : header.fileHeader;
  field.Allocate();
  const Operation operation = Displacements({grid}, grid, mapping);
  float unread = 0;
  std::vector<Array> inputs =
      operation.InputsWith({{{PixelType::Float32}, {{}, {1, 1, 1}}, reinterpret_cast<std::byte*>(&unread)}});
  std::vector<Array> outputs = {{{operation.OutputFormat(), grid.Bounds(), field.samples}}};
  Execute(operation, {BackendOf(request), ApplicationThreads()}, inputs, outputs, grid.Bounds());
  return field;
}

} // namespace

void CheckSavedTransforms(const FilterRequest& request, const std::vector<Target>& targets) {
  const std::vector<Call>& calls = request.calls;
  std::set<fs::path> written = {request.preview.empty() ? "" : Resolved(request.preview)};
  for (const Target& target : targets) {
    written.insert(target.output.empty() ? "" : Resolved(target.output));
  }
  for (std::size_t which = 0; which < kSavingOptions.size(); ++which) {
    const std::string option = kSavingOptions[which];
    if (request.savedTransforms[which].empty()) {
      continue;
    }
    if (std::count_if(calls.begin(), calls.end(), Registers) > 1) {
      throw ArgumentError(option + " cannot tell which of several registrations it belongs to");
    }
    for (const Target& target : targets) {
      const std::string path = PathFor(request.savedTransforms[which], target.input);
      RequireFormatFor(*std::find_if(calls.begin(), calls.end(), Registers), option, path);
      if (!written.insert(Resolved(path)).second || !request.inputFiles.FindReader(path).empty()) {
        throw ArgumentError(
            (option + " would overwrite ").append(path).append(", which this run reads or writes") +
            (targets.size() > 1 ? "; {dir} and {name} give each input a file of its own" : ""));
      }
    }
  }
}

SavedTransforms::SavedTransforms(const FilterRequest& request, const fs::path& input) : m_Request(request) {
  for (std::size_t which = 0; which < m_Paths.size(); ++which) {
    if (!request.savedTransforms[which].empty()) {
      m_Paths[which] = PathFor(request.savedTransforms[which], input);
      InContext("cannot write " + m_Paths[which].string(),
                [&] { m_Drafts[which].emplace(m_Paths[which], request.inputFiles); });
    }
  }
}

/// The registration was in the moving image's unit, but the inverse is for resampling the fixed one.
void SavedTransforms::Write(const Outcome& outcome) const {
  for (std::size_t which = 0; which < m_Paths.size(); ++which) {
    const std::optional<Draft>& draft = m_Drafts[which];
    if (!draft) {
      continue;
    }
    const fs::path& path = m_Paths[which];
    const Alignment& alignment = *outcome.alignment;
    const Mapping mapping = which == 0 ? alignment.Forward() : alignment.Backward();
    Image fixed = FixedImageOf(m_Request).WithoutSamples();
    const double toFixedUnit = UnitFactor(outcome.moving.unit, fixed.unit).value_or(1);
    InContext("cannot write " + path.string(), [&] {
      if (IsTransformFile(path)) {
        const fs::path file = draft->Folder() / path.filename();
        WriteTransformFile(mapping, alignment.grid, which == 0 ? 1 : toFixedUnit, file);
        draft->Publish(file);
        return;
      }
      fixed.geometry = alignment.grid;
      fixed.unit = toFixedUnit == 1 ? fixed.unit : outcome.moving.unit;
      WriteImage(FieldOf(mapping, which == 0 ? fixed : outcome.moving, m_Request), path, *draft,
                 WarningOf(path, WriteOptions{!m_Request.leavesUncompressed}));
    });
  }
}

Image FixedImageOf(const FilterRequest& request) {
  const auto isFixed = [&](const Attachment& file) {
    return Registers(request.calls[file.call]) && file.parameter->GivesGrid();
  };
  const Attachment& file = *std::find_if(request.attachments.rbegin(), request.attachments.rend(), isFixed);
  const Volume& pixels = file.pixels.front().host;
  Image image = file.image;
  image.type = ToSampleType(pixels.format.type);
  image.samples = pixels.host;
  image.memory = pixels.memory;
  return image;
}

} // namespace voxa::detail::cli
