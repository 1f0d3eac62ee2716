#include "Filters/Steps.h"

#include <itkNumberToString.h>

#include <algorithm>
#include <cmath>

#include "Core/Environment.h"
#include "Filters/StepParts.h"

namespace voxa::detail {
namespace {

/// In the order of PixelType, each with its other names.
constexpr std::array<std::array<const char*, 3>, 8> kTypeNames = {{{"uint8", "uchar", "unsigned char"},
                                                                   {"int8", "char", "signed char"},
                                                                   {"uint16", "ushort", "unsigned short"},
                                                                   {"int16", "short", "signed short"},
                                                                   {"uint32", "uint", "unsigned int"},
                                                                   {"int32", "int", "signed int"},
                                                                   {"float", "float32", "single"},
                                                                   {"double", "float64", "double"}}};

bool IsReal(const Parameter& parameter) {
  return parameter.kind == Parameter::Kind::Real || parameter.kind == Parameter::Kind::Operand;
}

std::string DescribeRange(const Parameter& parameter) {
  const Parameter::Range& range = parameter.range;
  const Parameter::Range any;
  std::string text = IsReal(parameter) ? "a finite number" : "a whole number";
  if (range.least != any.least) {
    text += (range.excludesLeast ? " above " : " from ") + FormatNumber(range.least);
  }
  return range.most == any.most ? text : text + " up to " + FormatNumber(range.most);
}

} // namespace

void Arguments::Set(const Parameter& parameter, std::vector<double> values,
                    std::vector<bool> areMillimetres) {
  const std::size_t most = parameter.count == Parameter::Count::One       ? 1
                           : parameter.count == Parameter::Count::PerAxis ? 3
                                                                          : values.size();
  if (values.empty() || values.size() > most) {
    throw ArgumentError(parameter.name + " takes one value" + (most == 3 ? ", or one for each axis" : "") +
                        ", not " + std::to_string(values.size()));
  }
  const Parameter::Range& range = parameter.range;
  areMillimetres.resize(values.size());
  for (std::size_t place = 0; place < values.size(); ++place) {
    const double value = values[place];
    if (areMillimetres[place] ? value >= 0 : parameter.allowsNaN && std::isnan(value)) {
      continue;
    }
    const bool isInRange =
        (range.excludesLeast ? value > range.least : value >= range.least) && value <= range.most;
    if (!isInRange || (!IsReal(parameter) && value != std::floor(value))) {
      throw ArgumentError(parameter.name + " must be " + DescribeRange(parameter) + ", not " +
                          FormatNumber(value));
    }
  }
  m_Values[parameter.name] = std::move(values);
  if (std::count(areMillimetres.begin(), areMillimetres.end(), true) != 0) {
    m_AreMillimetres[parameter.name] = std::move(areMillimetres);
  }
}

void Arguments::ConvertLengths(const Parameter& parameter, const Grid& grid, double millimetres) {
  const auto lengths = m_AreMillimetres.extract(parameter.name);
  if (lengths.empty()) {
    return;
  }
  std::vector<double> values = List(parameter.name);
  const bool isOneForAll = values.size() == 1 && parameter.unit == kPixels;
  values.resize(isOneForAll ? grid.dimension : values.size(), values.front());
  for (std::size_t place = 0; place < values.size(); ++place) {
    if (lengths.mapped()[isOneForAll ? 0 : place]) {
      const double value =
          values[place] / millimetres /
          (parameter.unit == kPixels ? std::abs(grid.NonZeroSpacing(static_cast<int>(place))) : 1);
      values[place] = IsReal(parameter) ? value : std::ceil(value - 0.500001) + 0;
    }
  }
  Set(parameter, std::move(values));
}

std::vector<std::string> Arguments::Keys(const std::string& name) const {
  std::vector<std::string> keys;
  if (m_Paired.count(name) != 0) {
    for (const auto& [key, image] : m_Paired.at(name)) {
      keys.push_back(key);
    }
  }
  return keys;
}

std::array<double, 3> Arguments::PerAxis(const std::string& name, const ImageFacts& images) const {
  const std::vector<double>& values = List(name);
  if (values.size() != 1 && static_cast<int>(values.size()) != images.dimension) {
    throw ArgumentError(name + " has " + std::to_string(values.size()) + " values, but the image has " +
                        std::to_string(images.dimension) + " axes");
  }
  std::array<double, 3> perAxis{};
  for (int axis = 0; axis < images.dimension; ++axis) {
    perAxis[axis] = values[values.size() == 1 ? 0 : axis];
  }
  return perAxis;
}

Extent Arguments::WholePerAxis(const std::string& name, const ImageFacts& images) const {
  const auto [x, y, z] = PerAxis(name, images);
  return {std::llround(x), std::llround(y), std::llround(z)};
}

void RequireAffordable(const std::string& name, const Extent& radius, const ImageFacts& images) {
  const double most = std::clamp(8 * static_cast<double>(images.Bounds().Pixels()), 1e5, 0x1p22);
  if (WindowPixels(radius) > most) {
    throw ArgumentError(name + " is too large: the window would have " + FormatNumber(WindowPixels(radius)) +
                        " pixels, and the limit for this image is " + FormatNumber(most));
  }
}

double StorableValue(const std::string& name, const ImageFacts& images, const Arguments& arguments,
                     const StepContext& context) {
  const double value = arguments.Number(name);
  const PixelTraits& type = context.stored;
  if (value < type.lowest || value > type.highest || (type.isInteger && value != std::floor(value))) {
    throw ArgumentError(name + " is " + FormatNumber(value) + ", which is no value of " + type.name);
  }
  return AsStored(value, images.input);
}

void RequireModerateSigma(const std::string& name, const Triple& sigmas, const ImageFacts& images) {
  for (int axis = 0; axis < images.dimension; ++axis) {
    if (sigmas[axis] / images.NonZeroSpacing(axis) > 1e5) {
      throw ArgumentError(name + " is " + FormatNumber(sigmas[axis]) + ", which is more than 100000 pixels");
    }
  }
}

const std::vector<Step>& AllSteps() {
  static const std::vector<Step> all = [] {
    std::vector<Step> steps;
    for (const auto group : {MeanSteps,       DiscreteGaussianSteps, RecursiveGaussianSteps,
                             DenoisingSteps,  DiffusionSteps,        NonLocalSteps,
                             BiasSteps,       GradientSteps,         StencilSteps,
                             VesselSteps,     MorphologySteps,       LabelSteps,
                             ResamplingSteps, DemonsSteps,           RegistrationSteps,
                             FieldSteps,      LatticeSteps,          PointwiseSteps,
                             ArithmeticSteps, IntensitySteps,        MatchingSteps,
                             ReductionSteps}) {
      const std::vector<Step> more = group();
      steps.insert(steps.end(), more.begin(), more.end());
    }
    for (Step& step : steps) {
      if (step.yields != Yields::Chosen) {
        step.parameters.push_back(
            Type(kOutputType, "The result is rounded to this type, and clamped with a warning")
                .Otherwise("the step's own"));
      }
    }
    return steps;
  }();
  return all;
}

bool BlendsLabels(const Step& step, const Arguments& arguments, bool isItkExact) {
  if (step.yields == Yields::Rounded && step.regrids) {
    return !OnlyPicksPixels(arguments, !isItkExact);
  }
  const bool compares = step.yields == Yields::Same || step.yields == Yields::Mask ||
                        step.yields == Yields::Varies || step.takes == Takes::Stored;
  return !compares && step.yields != Yields::Chosen;
}

const char* TypeName(PixelType type) {
  return kTypeNames[static_cast<std::size_t>(type)][0];
}

PixelType ParseType(const std::string& name) {
  std::string known;
  for (std::size_t type = 0; type < kTypeNames.size(); ++type) {
    const auto& names = kTypeNames[type];
    if (std::find(names.begin(), names.end(), ToLower(name)) != names.end()) {
      return static_cast<PixelType>(type);
    }
    known += (known.empty() ? "" : ", ") + std::string(names[0]);
  }
  throw ArgumentError("\"" + name + "\" is not a pixel type; they are " + known);
}

std::string FormatNumber(double number) {
  return itk::NumberToString<double>()(number);
}

} // namespace voxa::detail
