#pragma once

#include <utility>

#include "Filters/Steps.h"

/// The parts of the table, and what they are written with.
namespace voxa::detail {

std::vector<Step> MeanSteps();
std::vector<Step> DiscreteGaussianSteps();
std::vector<Step> RecursiveGaussianSteps();
std::vector<Step> DenoisingSteps();
std::vector<Step> DiffusionSteps();
std::vector<Step> GradientSteps();
std::vector<Step> StencilSteps();
std::vector<Step> MorphologySteps();
std::vector<Step> ResamplingSteps();
std::vector<Step> DemonsSteps();
std::vector<Step> RegistrationSteps();
std::vector<Step> PointwiseSteps();
std::vector<Step> ArithmeticSteps();
std::vector<Step> IntensitySteps();
std::vector<Step> MatchingSteps();
std::vector<Step> ReductionSteps();
std::vector<Step> LatticeSteps();
std::vector<Step> VesselSteps();
std::vector<Step> LabelSteps();
std::vector<Step> BiasSteps();
std::vector<Step> NonLocalSteps();
std::vector<Step> FieldSteps();

/// Whether a step that resamples only copies values, given whether its default keeps labels.
bool OnlyPicksPixels(const Arguments& arguments, bool keepsLabels);

/// The parameters `lower` and `upper`.
std::vector<Parameter> Bounds();

/// Their values as pixels of this type; nothing if no pixel lies between them.
std::optional<std::pair<double, double>> BoundsWithin(PixelType type, bool isWhole,
                                                      const Arguments& arguments);

/// Throws ArgumentError, which blames this argument, if a window that costs time for each of its pixels has
/// too many of them.
void RequireAffordable(const std::string& name, const Extent& radius, const ImageFacts& images);

/// Throws ArgumentError, which blames this argument, if a sigma is more than 100000 pixels.
void RequireModerateSigma(const std::string& name, const Triple& sigmas, const ImageFacts& images);

/// The argument, which is to be a pixel of the input's type. Throws ArgumentError if that type lacks it.
double StorableValue(const std::string& name, const ImageFacts& images, const Arguments& arguments,
                     const StepContext& context);

/// Spells out a parameter, such as `Real("sigma", "...").PerAxis().Above(0).Default(1)`.
struct Declared : Parameter {
  Declared(Kind ofKind, std::string named, std::string described) {
    kind = ofKind;
    name = std::move(named);
    help = std::move(described);
  }

  Declared PerAxis() const { return With(&Parameter::count, Count::PerAxis); }
  Declared List() const { return With(&Parameter::count, Count::List); }
  Declared Points() const { return With(&Parameter::count, Count::Points); }
  Declared In(const std::string& units) const { return With(&Parameter::unit, units); }
  Declared From(double least, double most = Range().most) const {
    return With(&Parameter::range, Range{least, most});
  }
  Declared Above(double least, double most = Range().most) const {
    return With(&Parameter::range, Range{least, most, true});
  }
  Declared OrNaN() const { return With(&Parameter::allowsNaN, true); }
  Declared ReadWhole() const { return With(&Parameter::isReadWhole, true); }
  Declared Default(double value) const { return With(&Parameter::fallback, value); }
  Declared Otherwise(const std::string& meaning) const {
    return With(&Parameter::whenAbsent, meaning).With(&Parameter::fallback, std::nullopt);
  }

private:
  template <typename Member, typename Value>
  Declared With(Member member, const Value& value) const {
    Declared changed = *this;
    changed.*member = value;
    return changed;
  }
};

inline Declared Real(const char* name, const char* help) {
  return {Parameter::Kind::Real, name, help};
}

inline Declared Integer(const char* name, const char* help) {
  return {Parameter::Kind::Integer, name, help};
}

inline Declared Flag(const char* name, const char* help) {
  return Declared(Parameter::Kind::Flag, name, help).Default(0);
}

inline Declared Type(const char* name, const char* help) {
  return Declared(Parameter::Kind::Type, name, help).From(0, kPixelTraits.size() - 1);
}

inline Declared Paired(const char* name, const char* help) {
  return {Parameter::Kind::Paired, name, help};
}

/// A step whose type of output varies.
inline Step WithOutput(const char* output, Step step) {
  step.output = output;
  return step;
}

/// The first is the default.
inline Declared Choice(const char* name, const char* help, std::vector<std::string> choices) {
  Declared choice(Parameter::Kind::Choice, name, help);
  choice.choices = std::move(choices);
  return choice.From(0, static_cast<double>(choice.choices.size() - 1)).Default(0);
}

inline Declared Radius() {
  return Integer("radius", "How far the window reaches").PerAxis().In(kPixels).From(0, 100000).Default(1);
}

inline Declared Sigma() {
  return Real("sigma", "The Gaussian's standard deviation").In(kPhysical).Above(0).Default(1);
}

} // namespace voxa::detail
