#include "Targets.h"

#include <algorithm>
#include <map>
#include <set>

#include "Attachments.h"
#include "Core/Environment.h"
#include "Formats.h"

namespace voxa::detail::cli {
namespace fs = std::filesystem;
namespace {

/// The absolute path without "." and "..". Links keep their names, except where ".." leads out of one.
fs::path Normal(const fs::path& path) {
  fs::path normal;
  for (const fs::path& part : fs::current_path() / path) {
    if (part == "..") {
      std::error_code ignored;
      normal = (fs::is_symlink(normal, ignored) ? Resolved(normal) : normal).parent_path();
    } else if (!part.empty() && part != ".") {
      normal /= part;
    }
  }
  return normal;
}

/// The path from `base` to the folder that holds the input, if that lies within it.
std::optional<fs::path> FolderWithin(const fs::path& base, const fs::path& input) {
  const fs::path folder = Normal(input).parent_path();
  fs::path start;
  for (const fs::path& part : folder) {
    start /= part;
    if (std::error_code ignored; fs::equivalent(start, base, ignored)) {
      return start == folder ? "" : folder.lexically_relative(start);
    }
  }
  return std::nullopt;
}

/// Where an input's output goes within a folder of outputs. It depends on no other input.
fs::path OutputFolder(const fs::path& input, const std::string& relativeTo) {
  const std::optional<fs::path> within = FolderWithin(relativeTo.empty() ? "." : relativeTo, input);
  if (!within && !relativeTo.empty()) {
    throw ArgumentError(input.string() + " is not within " + relativeTo + ", which --relative-to names");
  }
  return within.value_or(Normal(input).parent_path().relative_path());
}

/// The extension that --format names, or none.
std::string ChosenExtension(const std::string& format) {
  std::string extension = format.empty() || format.front() == '.' ? format : "." + format;
  if (!format.empty() && ExtensionOf("name" + extension) != extension) {
    throw ArgumentError("--format must be one of " + ListExtensions() + ", not \"" + format + "\"");
  }
  return extension;
}

/// Without a format, a file keeps its own and DICOM becomes NRRD.
std::string OutputName(const fs::path& input, const std::string& extension) {
  std::error_code ignored;
  const std::string own = fs::is_directory(input, ignored) ? "" : ExtensionOf(Normal(input).filename());
  return NameWithoutExtension(input) + (!extension.empty() ? extension : !own.empty() ? own : ".nrrd");
}

Target SingleTarget(const FilterRequest& request, const std::string& extension) {
  if (request.inputs.size() > 1) {
    throw ArgumentError("there are several inputs (" + request.inputs[0] + ", " + request.inputs[1] +
                        "), so -o must name a folder");
  }
  if (ExtensionOf(request.output).empty()) {
    throw ArgumentError("the output " + request.output + " must end in one of " + ListExtensions() +
                        ", or in / for a folder");
  }
  if (!extension.empty() && ToLower(extension) != ToLower(ExtensionOf(request.output))) {
    throw ArgumentError("--format " + request.format + " contradicts the output " + request.output);
  }
  return {request.inputs.front(), request.output};
}

Target TargetInPlace(const fs::path& input, const std::string& extension) {
  if (OutputName(input, extension) != input.filename()) {
    throw ArgumentError("--in-place cannot replace " + input.string() +
                        ", whose result has another format; name a folder with -o");
  }
  return {input, input};
}

void RefuseCollisions(const std::vector<Target>& targets) {
  std::map<fs::path, const Target*> writers;
  for (const Target& target : targets) {
    if (const auto [first, isNew] = writers.emplace(Resolved(target.output), &target); !isNew) {
      throw ArgumentError(first->second->input.string() + " and " + target.input.string() +
                          " would collide: both would be written to " + target.output.string());
    }
  }
}

/// Each of several inputs is opened ahead of its turn, since an earlier output could overwrite its data.
void AddInputs(FilterRequest& request, const std::vector<Target>& targets) {
  std::set<fs::path> busyFolders; // Those above a file that is to be replaced.
  for (const Target& target : targets) {
    std::error_code ignored;
    for (fs::path path = Resolved(target.output); fs::exists(path, ignored) && path.has_relative_path();) {
      busyFolders.insert(path = path.parent_path());
    }
  }
  for (const Target& target : targets) {
    request.inputFiles.Add(target.input);
    try {
      // A DICOM folder is slow to open, and holds its own files.
      if (targets.size() > 1 &&
          (!fs::is_directory(target.input) || busyFolders.count(Resolved(target.input)) != 0)) {
        request.inputFiles.Add(target.input, OpenImage(target.input, request.reading).otherFiles);
      }
    } catch (const std::exception&) {
      // Its turn reports that.
    }
  }
}

/// Likewise, one input's output could overwrite a second image of another's.
void AddOwnAttachments(FilterRequest& request, const std::vector<Target>& targets) {
  const auto add = [&](const std::string& path) {
    request.inputFiles.Add(path);
    try {
      request.inputFiles.Add(path, OpenImage(path, request.reading).otherFiles);
    } catch (const std::exception&) {
      // It may be a transform, and otherwise its turn reports that.
    }
  };
  for (const Target& target : targets) {
    for (const Attachment& file : request.attachments) {
      if (const std::string path = PathFor(file.pattern, target.input); path != file.pattern) {
        add(path);
      }
    }
    if (!request.overlay.empty()) {
      add(PathFor(request.overlay, target.input));
    }
  }
}

} // namespace

std::string NameWithoutExtension(const fs::path& input) {
  std::error_code ignored;
  const fs::path name = Normal(input).filename();
  const std::string extension = ToLower(name.extension()) == ".dcm" ? ".dcm"
                                : fs::is_directory(input, ignored)  ? ""
                                                                    : ExtensionOf(name);
  return name.string().substr(0, name.string().size() - extension.size());
}

bool WritesFolder(const FilterRequest& request) {
  std::error_code ignored;
  const bool needsFolder =
      request.inputs.size() > 1 || !request.format.empty() || !request.relativeTo.empty();
  return !request.output.empty() &&
         (fs::is_directory(request.output, ignored) || request.output.back() == '/' ||
          (needsFolder && ExtensionOf(request.output).empty()));
}

std::vector<Target> PlanTargets(const FilterRequest& request) {
  const std::string extension = ChosenExtension(request.format);
  const bool writesFolder = WritesFolder(request);
  if (!request.relativeTo.empty() && !(writesFolder && fs::is_directory(request.relativeTo))) {
    throw ArgumentError(writesFolder ? "--relative-to names " + request.relativeTo + ", which is no folder"
                                     : "--relative-to needs -o to name a folder");
  }

  if (!writesFolder && !request.output.empty()) {
    return {SingleTarget(request, extension)};
  }
  std::vector<Target> targets;
  targets.reserve(request.inputs.size());
  for (const std::string& input : request.inputs) {
    targets.push_back(writesFolder ? Target{input, request.output / OutputFolder(input, request.relativeTo) /
                                                       OutputName(input, extension)}
                      : request.replacesInputs ? TargetInPlace(input, extension)
                                               : Target{input, {}});
  }
  if (writesFolder || request.replacesInputs) {
    RefuseCollisions(targets);
  }
  return targets;
}

void ProtectInputs(FilterRequest& request, const std::vector<Target>& targets) {
  AddInputs(request, targets);
  AddOwnAttachments(request, targets);
  for (const Target& target : targets) {
    if (target.output.empty()) {
      continue;
    }
    const bool isOwnInput = IsSameFile(target.input, target.output);
    if (isOwnInput && WritesFolder(request) && !request.replacesInputs) {
      throw ArgumentError("the folder " + request.output + " would replace the input " +
                          target.input.string() + "; give --in-place if that is meant");
    }
    for (const Attachment& file : request.attachments) {
      // In a batch, the other inputs' results could not be made again.
      const std::string path = PathFor(file.pattern, target.input);
      if (IsSameFile(path, target.output) && !(isOwnInput && targets.size() == 1)) {
        throw ArgumentError("the output would overwrite " + path + ", which --" + file.parameter->name +
                            " names");
      }
    }
    const fs::path reader = request.inputFiles.FindReader(target.output, isOwnInput ? target.input : "");
    if (!reader.empty()) {
      throw ArgumentError("the result of " + target.input.string() + " would collide with the input " +
                          reader.string() + ": it would overwrite " + target.output.string());
    }
  }
  if (request.preview.empty()) {
    return;
  }
  if (targets.size() > 1 || ToLower(fs::path(request.preview).extension()) != ".png") {
    throw ArgumentError("--preview takes a .png file, and one input");
  }
  if (IsSameFile(request.preview, targets[0].output) ||
      !request.inputFiles.FindReader(request.preview).empty()) {
    throw ArgumentError("--preview would overwrite " + request.preview + ", which this run reads or writes");
  }
}

} // namespace voxa::detail::cli
