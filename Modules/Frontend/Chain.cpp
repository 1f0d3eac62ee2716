#include "Frontend/Chain.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "Filters/StepParts.h"
#include "Filters/pointwise/Formulas.h"
#include "Frontend/LongRows.h"
#include "Runtime/SizedGraph.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {
namespace {

Arguments WithDefaults(const Call& call) {
  Arguments arguments = call.arguments;
  for (const Parameter& parameter : call.step->parameters) {
    if (!arguments.Has(parameter.name) && parameter.IsRequired()) {
      throw ArgumentError(parameter.name + " must be given");
    }
    if (!arguments.Has(parameter.name) && parameter.fallback) {
      arguments.Set(parameter, {*parameter.fallback});
    }
  }
  return arguments;
}

/// Rounding would turn a NaN into 0, so it is the type of the final pixels that counts.
void RequireStorable(const Step& step, const Arguments& arguments, const PixelTraits& type) {
  for (const Parameter& parameter : step.parameters) {
    if (parameter.allowsNaN && type.isInteger && std::isnan(arguments.Number(parameter.name))) {
      throw ArgumentError(parameter.name + " is NaN, which is no value of " + type.name);
    }
  }
}

std::optional<PixelType> ChosenType(const Arguments& arguments) {
  return arguments.Has(kOutputType) ? std::optional(static_cast<PixelType>(arguments.Number(kOutputType)))
                                    : std::nullopt;
}

PixelTraits NamedTraits(PixelType type) {
  PixelTraits traits = Traits(type);
  traits.name = TypeName(type);
  return traits;
}

/// Whether the step puts a value of the caller's into the image, other than 0.
bool FillsIn(const Step& step, const Arguments& arguments) {
  return std::any_of(step.parameters.begin(), step.parameters.end(), [&](const Parameter& parameter) {
    return parameter.allowsNaN && arguments.Number(parameter.name) != 0;
  });
}

PixelType OutputType(Yields yields, PixelType input, const Arguments& arguments, bool isItkExact) {
  // A step that computes does so in a type that is as fine as the chosen one.
  const std::optional<PixelType> chosen = ChosenType(arguments);
  const PixelType real = RealType(chosen && !FitsFloat(*chosen) ? *chosen : input);
  switch (yields) {
    case Yields::Rounded:
      return isItkExact ? chosen.value_or(input) : real;
    case Yields::Same:
      return input;
    case Yields::Float:
      return PixelType::Float32;
    case Yields::Evolved:
    case Yields::Real:
    case Yields::Varies:
      return real;
    case Yields::Mask:
      return PixelType::UInt8;
    case Yields::Chosen:
      break;
  }
  return static_cast<PixelType>(arguments.Number("to"));
}

} // namespace

Chain::Chain(const std::vector<Call>& calls, const Grid& grid, PixelType type, Contents contents,
             bool isItkExact)
    : m_InputBounds(grid.Bounds()),
      m_Output{grid, type, type, isItkExact},
      m_Contents(std::move(contents)),
      m_Promised(type) {
  for (const Call& call : calls) {
    try {
      Add(*call.step, WithDefaults(call));
    } catch (const ArgumentError& error) {
      throw ArgumentError(call.step->name + ": " + error.what());
    } catch (const Error& error) {
      throw Error(call.step->name + ": " + error.what());
    }
  }
  RoundIfOwed();
}

void Chain::Add(const Step& step, Arguments arguments) {
  const bool isItkExact = m_Output.repeatsQuirks;
  const std::optional<PixelType> chosen = ChosenType(arguments);
  for (const Parameter& parameter : step.parameters) {
    arguments.ConvertLengths(parameter, m_Output, m_Contents.millimetres);
  }
  if (step.takes == Takes::Stored) {
    RoundIfOwed();
  }
  if (m_Contents.wideType) {
    WidenFor(step, arguments);
  }
  if (chosen && step.yields == Yields::Same && FillsIn(step, arguments) && Holds(*chosen, m_Output.input)) {
    CastFirst(step, *chosen);
    m_Contents.wideType.reset();
  }
  StepContext context{m_Contents, chosen && step.yields == Yields::Rounded ? NamedTraits(*chosen) : Stored()};
  RequireStorable(step, arguments, context.stored);
  m_Output.output = OutputType(step.yields, m_Output.input, arguments, isItkExact);
  AddStage(step, arguments, context);

  const PixelType output = OutputFormat().type;
  const bool isKept = step.KeepsType() && !context.joinsComponents; // Joined classes give their numbers.
  const bool keepsType =
      context.keepsType || (isKept && !(isItkExact && step.yields == Yields::Evolved && Stored().isInteger));
  const bool onlyPicks = context.keepsType || step.yields == Yields::Same;
  const bool keepsValues = context.keepsType || isKept || step.yields == Yields::Chosen;
  m_OwesRounding = keepsType && !isItkExact && Stored().isInteger &&
                   (m_OwesRounding || !onlyPicks || output != m_Output.input);
  m_KeepsType = m_KeepsType && keepsType;
  m_KeepsQuantity = m_KeepsQuantity && keepsValues;
  m_Promised = keepsType ? m_Promised : output;
  m_Contents.wideType = keepsType ? m_Contents.wideType : std::nullopt;
  const bool keepsClasses = keepsValues && !BlendsLabels(step, arguments, isItkExact);
  m_Contents.isLabels = context.givesLabels || (m_Contents.isLabels && keepsClasses);
  m_IsMask = context.givesMask || step.yields == Yields::Mask || (m_IsMask && keepsClasses);
  m_JoinsComponents = context.joinsComponents;
  m_Output = {m_Stages.back().operation.grid.value_or(m_Output), output, output, isItkExact};
  if (chosen) {
    CastTo(*chosen);
  }
}

void Chain::AddStage(const Step& step, const Arguments& arguments, StepContext& context) {
  Operation operation =
      WithLongRows(step.describe(m_Output, arguments, context), step, m_Output, arguments, context);
  if (operation.survey && arguments.findings) {
    static_cast<Graph&>(operation) = std::exchange(operation.survey, std::nullopt)->plan(*arguments.findings);
    operation.secondImages.resize(operation.inputs.size() - 1);
    context.paired.resize(operation.secondImages.size());
  }
  m_Stages.push_back(
      {&step, arguments, std::move(operation), std::move(context.paired), step.yields == Yields::Chosen});
  m_Alignment = context.alignment ? context.alignment : m_Alignment;
  for (const std::string& warning : context.warnings) {
    m_Warnings.push_back(step.name + ": " + warning);
  }
}

/// 64-bit integers come in as narrow a type as holds them. A step may need values beyond that type.
void Chain::WidenFor(const Step& step, const Arguments& arguments) {
  const PixelTraits& type = Traits(m_Output.input);
  if (step.yields == Yields::Rounded) {
    if (m_Output.repeatsQuirks && !type.isInteger) {
      throw ArgumentError("--itk-exact needs pixel values that fit 32 bits");
    }
    return;
  }
  const auto exceeds = [&](const Parameter& parameter) {
    const double value = parameter.unit == kValues ? arguments.NumberOr(parameter.name, 0) : 0;
    return value < type.lowest || value > type.highest;
  };
  if (std::any_of(step.parameters.begin(), step.parameters.end(), exceeds)) {
    CastFirst(step, PixelType::Float64);
  }
}

void Chain::CastFirst(const Step& step, PixelType type) {
  m_Promised = m_Output.output = type;
  m_Stages.push_back({&step, {}, Cast(m_Output)});
  m_Output.input = type;
}

PixelTraits Chain::Stored() const {
  return m_Contents.wideType.value_or(NamedTraits(m_Promised));
}

/// The last stage if a node can be added to it, so that its own result only ever exists a slab at a time;
/// else a new one.
Chain::Stage& Chain::ExtensibleStage() {
  if (const Stage& last = m_Stages.back();
      last.operation.loop || last.operation.survey || last.operation.procedure) {
    Stage added{last.step, {}, Operation(Graph(OutputFormat()))};
    m_Stages.push_back(added);
  }
  return m_Stages.back();
}

void Chain::CastTo(PixelType type) {
  if (type != m_Output.input) {
    Stage& stage = ExtensibleStage();
    AddCountedCast(stage.operation, type, m_Output.repeatsQuirks);
    stage.countsMisfits = true;
  }
  m_Promised = m_Output.input = m_Output.output = type;
  m_OwesRounding = m_KeepsType = false;
  m_Contents.wideType.reset();
}

void Chain::RoundIfOwed() {
  if (!std::exchange(m_OwesRounding, false)) {
    return;
  }
  // Wide integers stay in double, since the result may not fit the type that the input did.
  m_Promised = m_Output.output = m_Contents.wideType ? PixelType::Float64 : m_Promised;
  AddRounding(ExtensibleStage().operation, Stored(), m_Promised);
  m_Output.input = m_Promised;
}

PixelFormat Chain::OutputFormat() const {
  return m_Stages.back().operation.OutputFormat();
}

std::array<std::optional<std::int64_t>, 3> Chain::Halo() const {
  constexpr std::int64_t kFar = std::int64_t{1} << 48;
  const Box pixel{{}, {1, 1, 1}};
  std::array<double, 3> total{};
  for (const Stage& stage : m_Stages) {
    const Operation& operation = stage.operation;
    const Box needed =
        SizedGraph(operation, Lowering::None, {}, Grow(pixel, {kFar, kFar, kFar})).Needed(pixel).front();
    for (int axis = 0; axis < 3; ++axis) {
      total[axis] -= static_cast<double>(needed.start[axis]) *
                     static_cast<double>(operation.loop ? operation.loop->count : 1);
    }
  }
  std::array<std::optional<std::int64_t>, 3> halo;
  for (int axis = 0; axis < 3; ++axis) {
    if (total[axis] < kFar) {
      halo[axis] = static_cast<std::int64_t>(total[axis]);
    }
  }
  return halo;
}

std::optional<Box> Chain::PartRead(const Box& box) const {
  const Operation& operation = m_Stages.back().operation; // Only a cast may come before it.
  if (operation.loop || !MapsFirstInput(operation)) {
    return std::nullopt;
  }
  return SizedGraph(operation, Lowering::None, {}, m_InputBounds).Needed(box).front();
}

bool Chain::Measures() const {
  return std::any_of(m_Stages.begin(), m_Stages.end(),
                     [](const Stage& stage) { return stage.operation.survey.has_value(); });
}

bool Chain::HasProcedure() const {
  return std::any_of(m_Stages.begin(), m_Stages.end(),
                     [](const Stage& stage) { return stage.operation.procedure.has_value(); });
}

bool Chain::IgnoresAxisOrder() const {
  return std::all_of(m_Stages.begin(), m_Stages.end(), [](const Stage& stage) {
    return !stage.operation.survey && detail::IgnoresAxisOrder(stage.operation);
  });
}

std::optional<PixelTraits> WideTraits(SampleType type) {
  return IsWideInteger(type) ? std::optional(type == SampleType::Int64 ? kInt64 : kUInt64) : std::nullopt;
}

std::string DescribeMisfits(std::uint64_t count, bool isItkExact) {
  const std::string values =
      std::to_string(count) + (count == 1 ? " value" : " values") + " that did not fit";
  return isItkExact ? "wrapped " + values + ", as ITK does" : "clamped " + values;
}

} // namespace voxa::detail
