#include "Attachments.h"

#include <algorithm>

#include "Fields.h"
#include "Formats.h"
#include "Frontend/SecondImages.h"
#include "Messages.h"
#include "Samples.h"
#include "Targets.h"
#include "Units.h"
#include "filtering/Headers.h"
#include "transforms/TransformFile.h"
#include "voxa/detail/ApplicationThreads.h"

namespace voxa::detail::cli {
namespace {

constexpr std::string_view kFolderMark = "{dir}";
constexpr std::string_view kNameMark = "{name}";

void Load(Attachment& file, const std::string& path, FilterRequest& request) {
  const Parameter& parameter = *file.parameter;
  ReadOptions options = WarningOf(path, request.reading);
  options.series.clear();
  file.image = {};
  file.pixels.clear();
  file.transform.reset();
  if (parameter.kind == Parameter::Kind::Transform && IsTransformFile(path)) {
    request.inputFiles.Add(path);
    file.transform = ReadTransformFile(path);
    return;
  }
  const Source source = OpenImage(path, options);
  request.inputFiles.Add(path, source.otherFiles);
  file.image = parameter.kind == Parameter::Kind::Grid ? source.header : source.Read();
  if (parameter.IsField()) {
    file.image = AsDisplacementField(std::move(file.image), options.warn);
  }
  if (file.image.samples != nullptr) {
    file.pixels =
        ToSeries(ViewOf(file.image, parameter.IsPaired() ? 0 : file.image.axes.size()), ApplicationThreads());
    file.image = file.image.WithoutSamples();
  }
}

} // namespace

std::string PathFor(const std::string& pattern, const std::filesystem::path& input) {
  const std::filesystem::path named = input.has_filename() ? input : input.parent_path();
  std::string path;
  // In one pass, since what is put in may hold braces itself.
  for (std::string_view rest = pattern; !rest.empty();) {
    if (rest.substr(0, kFolderMark.size()) == kFolderMark) {
      path += named.has_parent_path() ? named.parent_path().string() : ".";
      rest.remove_prefix(kFolderMark.size());
    } else if (rest.substr(0, kNameMark.size()) == kNameMark) {
      path += NameWithoutExtension(input);
      rest.remove_prefix(kNameMark.size());
    } else {
      path += rest.front();
      rest.remove_prefix(1);
    }
  }
  return path;
}

void LoadAttachments(FilterRequest& request, const std::filesystem::path& input) {
  for (Attachment& file : request.attachments) {
    const bool isOwn = file.pattern.find(kFolderMark) != std::string::npos ||
                       file.pattern.find(kNameMark) != std::string::npos;
    if (isOwn != input.empty()) {
      const std::string path = PathFor(file.pattern, input);
      InContext("cannot read " + path, [&] { Load(file, path, request); });
    }
  }
}

PairedImage AsPaired(const Image& header, Series volumes, const std::string& unit) {
  PairedImage paired{
      InOtherUnit(GridOf(header), UnitFactor(header.unit, unit).value_or(1)), std::move(volumes), {}};
  for (const ChannelAxis& channel : ContentsOf(header).channels) {
    paired.channels.push_back(channel.size);
  }
  return paired;
}

std::vector<Call> CallsInUnit(const FilterRequest& request, std::size_t first, std::size_t end,
                              const std::string& unit) {
  std::vector<Call> calls(request.calls.data() + first, request.calls.data() + end);
  for (const Attachment& file : request.attachments) {
    if (file.call < first || file.call >= end || (file.image.axes.empty() && !file.transform)) {
      continue;
    }
    Arguments& arguments = calls[file.call - first].arguments;
    if (file.parameter->IsPaired()) {
      arguments.Attach(*file.parameter, AsPaired(file.image, file.pixels, unit), file.key);
      continue;
    }
    InContext(file.pattern, [&] {
      if (file.transform) {
        return arguments.Attach(*file.parameter, *file.transform);
      }
      AttachSecondImage(arguments, *file.parameter,
                        {GridOf(file.image), file.pixels.empty() ? Array() : file.pixels.front()},
                        UnitFactor(file.image.unit, unit).value_or(1));
    });
  }
  return calls;
}

const Image* GridOwner(const FilterRequest& request, std::size_t first, std::size_t end) {
  const Attachment* last = nullptr;
  for (const Attachment& file : request.attachments) {
    if (file.parameter->GivesGrid() && file.call >= first && file.call < end &&
        (last == nullptr || file.call > last->call)) {
      last = &file;
    }
  }
  return last != nullptr ? &last->image : nullptr;
}

} // namespace voxa::detail::cli
