#include "CommandLine.h"

#include <algorithm>
#include <map>

#include "CLI/launcher/Launcher.h"
#include "Core/Environment.h"
#include "Formats.h"
#include "Frontend/Statistics.h"
#include "StepOptions.h"
#include "Suggestions.h"

namespace voxa::detail::cli {
namespace {

constexpr const char* kExamples =
    R"(Steps run from left to right; `voxa STEP --help` gives the options of one.

Examples:
  voxa -i ct.nrrd -o out.nii.gz gaussian --sigma 1.5 gradient-magnitude
  voxa -i dicom_folder/ -o out.nrrd --type float --preview out.png mean --radius 2,2,1
  voxa -i scans/*/t1.nii.gz -o smoothed/ --relative-to scans --skip-existing recursive-gaussian --sigma 4
  voxa -i ct.nrrd -o isotropic.nrrd resample --spacing 1 --fill -1000
  voxa -i t1.nii.gz -o z.nii.gz normalize --mask brain.nii.gz --percentiles 0.5,99.5
  voxa -i t1.nii.gz --preview look.png otsu
  voxa -i t1.nii.gz -o in_atlas.nii.gz register --fixed atlas.nii.gz --save-transform t1_to_atlas.h5
  voxa stats t1.nii.gz --percentiles 1,50,99
  voxa info ct.nrrd --json
  voxa doctor

The exit status is 1 if a file failed, and 2 for wrong usage.)";

void AddReadOptions(CLI::App& app, ReadOptions& options) {
  app.add_option("--series", options.series,
                 "Which of a folder's DICOM series: its place in the list, or its UID");
  app.add_flag(options.outsideDataOption, options.allowsOutsideData,
               "Let a header name a data file outside its own folder");
}

/// The options that need no conversion go straight into the request.
void AddFilterOptions(CLI::App& app, FilterRequest& request) {
  app.add_option("-i,--input", request.inputs, "Image files, or folders that hold a DICOM series")
      ->type_name("PATH");
  app.add_option("-o,--output", request.output, "The file to write, or a folder for several")
      ->type_name("PATH");
  app.add_option("--type", "Convert the input first, and refuse values that do not fit")->type_name("TYPE");
  app.add_flag("--itk-exact", request.isItkExact, "Truncate integers as stock ITK does, for its very bits");
  app.add_option("--backend", "auto, opencl or cpu; the last two are strict")->type_name("NAME");
  app.add_option("--device", request.device, "Run on this OpenCL device: its number, or part of its name");
  AddReadOptions(app, request.reading);
  app.add_option("--preview", request.preview, "Draw before and after, in three planes; needs no -o")
      ->type_name("PNG");
  app.add_option("--overlay", request.overlay, "Labels to draw in colour over the preview's result")
      ->type_name("FILE");
  app.add_option("--format", request.format, "For a folder of outputs: " + ListExtensions());
  app.add_option("--relative-to", request.relativeTo,
                 "Name a folder's outputs by the inputs' paths from here, not from the working folder")
      ->type_name("FOLDER");
  app.add_flag("--in-place", request.replacesInputs,
               "Let a folder of outputs replace the inputs; without -o, replace each");
  app.add_flag("--skip-existing", request.skipsExisting, "Pass over inputs whose output exists");
  app.add_flag("--no-compression", request.leavesUncompressed, "Write NRRD raw, not as gzip");
  app.add_flag("-q,--quiet", request.isQuiet, "Print only warnings and errors");
}

void AddSavingOptions(CLI::App& command, FilterRequest& request) {
  command
      .add_option("--save-transform", request.savedTransforms[0],
                  "Write what resample and antsApplyTransforms take for the same result: .h5, an image for a "
                  "field, or without syn .mat, .tfm or .txt; may hold {dir} and {name}")
      ->type_name("FILE");
  command
      .add_option("--save-inverse", request.savedTransforms[1],
                  "The same for taking the fixed image to the input")
      ->type_name("FILE");
}

Backend ParseBackend(const CLI::App& app, Backend usual) {
  const std::map<std::string, Backend> backends = {
      {"auto", Backend::Auto}, {"opencl", Backend::OpenCL}, {"cpu", Backend::CPU}};
  if (app.count("--backend") == 0) {
    return usual;
  }
  const std::string name = ToLower(app["--backend"]->as<std::string>());
  if (backends.count(name) == 0) {
    throw ArgumentError("--backend must be auto, opencl or cpu, not \"" + name + "\"");
  }
  return backends.at(name);
}

void AddTableOptions(CLI::App& command, TableRequest& request) {
  command.add_option("--backend", "auto, opencl or cpu; the last two are strict")->type_name("NAME");
  AddReadOptions(command, request.reading);
  CLI::Option* json = command.add_flag("--json", "Print a JSON object on one line for each file");
  command.add_flag("--csv", "Print one table for all the files")->excludes(json);
}

void ReadTableOptions(const CLI::App& command, TableRequest& request) {
  using Style = TableRequest::Style;
  request.style = command.count("--json") != 0  ? Style::Json
                  : command.count("--csv") != 0 ? Style::Csv
                                                : Style::Text;
  request.backend = ParseBackend(command, Backend::Auto);
}

CLI::App* AddCompareCommand(CLI::App& app, CompareRequest& request) {
  CLI::App* command =
      app.add_subcommand("compare", "Dice and surface distances of each label, between two images");
  command
      ->add_option("inputs", request.inputs,
                   "Images of labels, and last the one to compare them with; that may hold {dir} and {name}")
      ->required()
      ->expected(2, CLI::detail::expected_max_vector_size);
  AddTableOptions(*command, request);
  command->callback([command, &request] { ReadTableOptions(*command, request); });
  return command;
}

CLI::App* AddStatsCommand(CLI::App& app, StatsRequest& request) {
  CLI::App* command =
      app.add_subcommand("stats", "The count, extremes, mean, deviation, sum and percentiles of the values");
  command->add_option("inputs", request.inputs, "Image files or DICOM folders");
  CLI::Option* mask = command
                          ->add_option("--mask", request.mask,
                                       "Only where this is neither 0 nor NaN; may hold {dir} and {name}")
                          ->type_name("FILE");
  CLI::Option* percentiles = command->add_option("--percentiles", "Each from 0 to 100")->type_name("X,...");
  command
      ->add_option("--labels", request.labels,
                   "Give a row for each of its labels; may hold {dir} and {name}, and needs no input")
      ->type_name("FILE")
      ->excludes(mask, percentiles);
  AddTableOptions(*command, request);
  command->callback([command, &request] {
    ReadTableOptions(*command, request);
    if (request.inputs.empty() && request.labels.empty()) {
      throw ArgumentError("stats needs an input");
    }
    if (command->count("--percentiles") != 0) {
      request.percentiles = ParseNumbers("percentiles", (*command)["--percentiles"]->as<std::string>());
      RequirePercentiles(request.percentiles);
    }
  });
  return command;
}

/// Throws ArgumentError, with the likely name, if the word is nearly a step or an option.
void RefuseSlip(CLI::App& app, const std::string& word) {
  const bool isOption = word.rfind("--", 0) == 0;
  std::vector<std::string> names;
  if (isOption) {
    std::vector<CLI::App*> commands = app.get_subcommands();
    commands.push_back(&app);
    for (CLI::App* command : commands) {
      for (const CLI::Option* option : command->get_options()) {
        names.insert(names.end(), option->get_lnames().begin(), option->get_lnames().end());
      }
    }
  } else {
    for (const CLI::App* command : app.get_subcommands({})) {
      names.push_back(command->get_name());
    }
  }
  const std::string bare = isOption ? word.substr(2, word.find('=') - 2) : word;
  if (const std::optional<std::string> nearest = NearestName(bare, names); nearest && *nearest != bare) {
    throw ArgumentError("there is no " + (isOption ? "option --" : std::string("step ")) + bare +
                        "; did you mean " + (isOption ? "--" : "") + *nearest + "?");
  }
}

/// A mistyped step that follows the inputs has been taken for one of them.
void RefuseSlipsAmongInputs(CLI::App& app) {
  const std::vector<std::string>& inputs = app["--input"]->results();
  for (std::size_t place = 1; place < inputs.size(); ++place) {
    if (std::error_code ignored; inputs[place].find_first_of("./") == std::string::npos &&
                                 !std::filesystem::exists(inputs[place], ignored)) {
      RefuseSlip(app, inputs[place]);
    }
  }
}

void FinishFilterRequest(const CLI::App& app, FilterRequest& request) {
  const bool needsNoOutput = request.replacesInputs || !request.preview.empty() ||
                             request.savedTransforms != decltype(request.savedTransforms){};
  if (request.inputs.empty() || (app.count("--output") == 0 ? !needsNoOutput : request.output.empty())) {
    throw ArgumentError(request.inputs.empty() ? "name an input with -i" : "name an output with -o");
  }
  if (!request.overlay.empty() && request.preview.empty()) {
    throw ArgumentError("--overlay needs --preview");
  }
  if (app.count("--type") != 0) {
    request.type = ParseType(app["--type"]->as<std::string>());
  }
  request.backend = ParseBackend(app, request.device.empty() ? Backend::Auto : Backend::OpenCL);
  if (request.backend == Backend::CPU && !request.device.empty()) {
    throw ArgumentError("--device names an OpenCL device, which --backend cpu would not use");
  }
}

} // namespace

std::optional<Request> ParseCommandLine(int argc, const char* const* argv) {
  CLI::App app("Filters medical images on the GPU or the CPU's vector units, with the answers of ITK.",
               "voxa");
  app.set_version_flag("--version", "voxa " VOXA_VERSION);
  app.allow_windows_style_options(false);
  FilterRequest filter;
  AddFilterOptions(app, filter);
  for (const Step& step : AllSteps()) {
    AddStep(app, step, filter);
  }
  AddSavingOptions(*app.get_subcommand("register"), filter);

  InfoRequest info;
  CLI::App* infoCommand = app.add_subcommand("info", "Size, components, type, geometry and value range");
  infoCommand->add_option("inputs", info.inputs, "Image files or DICOM folders")->required();
  AddReadOptions(*infoCommand, info.reading);
  infoCommand->add_flag("--json", info.asJson, "Print a JSON object on one line for each");
  StatsRequest stats;
  CLI::App* statsCommand = AddStatsCommand(app, stats);
  CompareRequest compare;
  CLI::App* compareCommand = AddCompareCommand(app, compare);
  DoctorRequest doctor;
  CLI::App* doctorCommand =
      app.add_subcommand("doctor", "Tests the OpenCL devices, and says how to fix what it finds");
  doctorCommand->add_flag("--reset", doctor.resets, "Forget earlier results and programs first");
  CLI::App* stepsCommand = app.add_subcommand("steps", "A table of all steps and their options, in Markdown");
  app.add_subcommand("run", kRunSummary)->prefix_command()->callback([] {
    throw ArgumentError("run comes first, before any option or step");
  });
  app.footer(kExamples); // Last, or each step's help would inherit it.

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& success) {
    app.exit(success);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    RefuseSlipsAmongInputs(app);
    for (const std::string& word : app.remaining(true)) {
      RefuseSlip(app, word);
    }
    throw ArgumentError(error.what());
  }
  RefuseSlipsAmongInputs(app);

  const bool hasOptions =
      !app.get_options([](const CLI::Option* option) { return !option->empty(); }).empty();
  const std::vector<std::pair<CLI::App*, Request>> others = {{infoCommand, info},
                                                             {statsCommand, stats},
                                                             {compareCommand, compare},
                                                             {doctorCommand, doctor},
                                                             {stepsCommand, StepsRequest{}}};
  for (const auto& [command, request] : others) {
    if (command->parsed() && (app.get_subcommands().size() > 1 || hasOptions)) {
      throw ArgumentError(command->get_name() + " stands alone, without steps or their options");
    }
    if (command->parsed()) {
      return request;
    }
  }
  FinishFilterRequest(app, filter);
  return filter;
}

} // namespace voxa::detail::cli
