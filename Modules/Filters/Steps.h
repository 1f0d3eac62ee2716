#pragma once

#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "voxa/detail/Error.h"
#include "voxa/detail/filters/Resampling.h"

/// The table of filters by name, for callers that are not ITK programs. The command is built from it.
namespace voxa::detail {

/// A value that the caller gave, or left out, will not do.
struct ArgumentError : Error {
  using Error::Error;
};

inline constexpr const char* kPixels = "pixels";
inline constexpr const char* kPhysical = "physical units";
inline constexpr const char* kValues = "pixel values";

/// The parameter that every step has, unless it chooses a type anyway.
inline constexpr const char* kOutputType = "output-type";

struct Parameter {
  enum class Kind {
    Integer,
    Real,
    Flag,   ///< 1 if it is given.
    Type,   ///< The number of a PixelType.
    Choice, ///< An index into `choices`.
    Text,
    Image,     ///< A SecondImage, whose grid the result takes.
    Grid,      ///< The same, but it needs no pixels.
    Transform, ///< A Mapping.
    Paired,    ///< A PairedImage.
    Operand,   ///< A PairedImage or a real number.
    Named      ///< PairedImages, each with a name.
  };
  enum class Count {
    One,
    PerAxis,
    List,
    Points ///< A list with one for each axis of each point.
  };
  struct Range {
    double least = -std::numeric_limits<double>::max();
    double most = std::numeric_limits<double>::max();
    bool excludesLeast = false;
  };

  std::string name;
  std::string help;
  Kind kind = Kind::Real;
  Count count = Count::One;
  std::string unit;
  Range range;
  bool allowsNaN = false;   ///< If the pixels are real.
  bool isReadWhole = false; ///< A paired image, of which each output pixel may depend on every pixel.
  std::vector<std::string> choices;
  std::optional<double> fallback;
  std::string whenAbsent; ///< What leaving it out means, if it has no fallback and yet may be left out.

  bool IsRequired() const { return !fallback && whenAbsent.empty(); }
  bool IsField() const { return kind == Kind::Transform || (kind == Kind::Image && name == "field"); }
  bool GivesGrid() const { return kind == Kind::Image || kind == Kind::Grid; }
  bool IsPaired() const { return kind >= Kind::Paired; }
  bool IsImage() const { return kind >= Kind::Image; }
  /// Whether a value may be given as a length with its unit, such as "5mm".
  bool IsLength() const { return unit == kPhysical || (unit == kPixels && count == Count::PerAxis); }
};

/// An axis that is not spatial.
struct ChannelAxis {
  std::int64_t size;
  bool holdsComponents; ///< Rather than a series, as of time points.
};

/// A second image with a scalar volume for each of the filtered image's, or with one for them all.
struct PairedImage {
  Grid grid;
  std::vector<Array> volumes;         ///< As a Series.
  std::vector<std::int64_t> channels; ///< The size of each axis that is not spatial, the fastest first.

  PixelType Type() const { return volumes.front().host.format.type; }
};

/// The values of one step's parameters.
class Arguments {
public:
  /// Throws ArgumentError if the parameter does not allow them. Those that `areMillimetres` are checked once
  /// they are converted.
  void Set(const Parameter& parameter, std::vector<double> values, std::vector<bool> areMillimetres = {});
  void SetText(const Parameter& parameter, std::string text) { m_Texts[parameter.name] = std::move(text); }

  /// Turns the parameter's millimetres into its own unit, where the grid's unit is so many millimetres. Whole
  /// pixels are the nearest, with halves going down.
  void ConvertLengths(const Parameter& parameter, const Grid& grid, double millimetres);

  /// `key` is the name of one that is Named.
  void Attach(const Parameter& parameter, PairedImage image, const std::string& key) {
    m_Paired[parameter.name][key] = std::move(image);
  }
  void Attach(const Parameter& parameter, SecondImage image) { m_Images[parameter.name] = std::move(image); }
  /// It follows any that the parameter has already.
  void Attach(const Parameter& parameter, const Mapping& mapping) {
    m_Transforms[parameter.name].Append(mapping);
  }

  bool Has(const std::string& name) const {
    return m_Values.count(name) + m_Texts.count(name) + m_Images.count(name) + m_Paired.count(name) +
               m_Transforms.count(name) !=
           0;
  }
  bool HasNumber(const std::string& name) const { return m_Values.count(name) != 0; }
  const std::string& Text(const std::string& name) const { return m_Texts.at(name); }
  const PairedImage& Paired(const std::string& name, const std::string& key = "") const {
    return m_Paired.at(name).at(key);
  }
  std::vector<std::string> Keys(const std::string& name) const;
  const SecondImage& Image(const std::string& name) const { return m_Images.at(name); }
  const Mapping& Transform(const std::string& name) const { return m_Transforms.at(name); }
  const std::vector<double>& List(const std::string& name) const { return m_Values.at(name); }
  double Number(const std::string& name) const { return List(name).front(); }
  double NumberOr(const std::string& name, double absent) const { return Has(name) ? Number(name) : absent; }
  bool Flag(const std::string& name) const { return Number(name) != 0; }

  /// A value for each axis of the image, and 0 beyond. Throws ArgumentError if the count does not suit it.
  std::array<double, 3> PerAxis(const std::string& name, const ImageFacts& images) const;
  Extent WholePerAxis(const std::string& name, const ImageFacts& images) const;
  Extent Radius(const ImageFacts& images) const { return WholePerAxis("radius", images); }

  /// What the step's survey would find, if the caller has made it already.
  std::optional<Findings> findings;

private:
  std::map<std::string, std::vector<double>> m_Values;
  std::map<std::string, std::vector<bool>> m_AreMillimetres;
  std::map<std::string, std::string> m_Texts;
  std::map<std::string, SecondImage> m_Images;
  std::map<std::string, std::map<std::string, PairedImage>> m_Paired;
  std::map<std::string, Mapping> m_Transforms;
};

/// The pixel type that a step gives.
enum class Yields {
  Rounded, ///< The input's. Integers are worked on as real numbers, unless ITK's bits are asked for.
  Evolved, ///< The same, but Real if ITK's bits are asked for.
  Same,    ///< The input's.
  Float,
  Real,   ///< Float, or double if float cannot hold the input.
  Mask,   ///< UInt8.
  Chosen, ///< That of the argument "to".
  Varies  ///< The step decides, and says in its context whether that is the input's. It is offered Real.
};

/// What the components of a step's output pixel are.
enum class Components { One, Gradient, SymmetricMatrix, Displacement, List };

/// What a step wants of integers that earlier steps have left real.
enum class Takes {
  Any,
  Stored ///< They are rounded to their type first.
};

/// What an image's values stand for, as far as the steps care.
struct Contents {
  bool isLabels = false;
  std::string orientedData; ///< What has directions in it, such as "vectors"; empty if nothing has.
  /// The type that the caller keeps them in, if that is one of the 64-bit integers. The input then has a
  /// narrower type that holds them, or Float64.
  std::optional<PixelTraits> wideType;
  /// The caller counts the axes from z, as NumPy does, and so wants the components of a matrix in that order.
  bool countsFromLastAxis = false;
  double millimetres = 1; ///< In the unit of its spacing.
  // NOLINTNEXTLINE(readability-redundant-member-init): lets a braced list leave it out.
  std::vector<ChannelAxis> channels{}; ///< The fastest first.
};

/// As far as double holds them.
inline constexpr PixelTraits kInt64 = {"int64", 8, true, -0x1p63, 0x1p63 - 1024};
inline constexpr PixelTraits kUInt64 = {"uint64", 8, true, 0, 0x1p64 - 2048};

struct Alignment;

/// What a step knows beside its images and its arguments.
struct StepContext {
  const Contents& contents;
  PixelTraits stored; ///< The type that the input's pixels will end in, though they may be real for now.
  // The step fills in the rest.
  // NOLINTBEGIN(readability-redundant-member-init): lets a braced list leave them out.
  std::vector<std::string> warnings{};
  /// The volumes of each of the operation's second images, if they are paired ones.
  std::vector<std::vector<Array>> paired{};
  std::optional<bool>
      joinsComponents{}; ///< If it joins volumes: those of components, or else those of a series.
  std::shared_ptr<const Alignment> alignment{}; ///< If it registers: what its last run found.
  // NOLINTEND(readability-redundant-member-init)
  bool keepsType = false;
  bool givesLabels = false; ///< Whatever the input is.
  bool givesMask = false;
};

struct Step {
  /// Given images whose output type follows `yields`, and that repeat quirks if ITK's bits are asked for.
  /// Second images may make a real type double.
  using Describe = Operation (*)(const ImageFacts& images, const Arguments& arguments, StepContext& context);

  std::string name;
  std::string filter; ///< ITK's class, without "ImageFilter"; empty if it has none.
  std::string summary;
  Yields yields;
  std::vector<Parameter> parameters;
  Describe describe;
  Components components = Components::One;
  Takes takes = Takes::Any;
  bool regrids = false; ///< Its output may have another grid than its input.

  /// It makes one volume of several, which its operation is given as the slices of one, each with all its
  /// rows.
  bool joinsVolumes = false;
  /// The same if it is given this argument. They then follow each other along z instead.
  // NOLINTNEXTLINE(readability-redundant-member-init): lets a braced list leave it out.
  std::string joinsWith{};
  // NOLINTNEXTLINE(readability-redundant-member-init): lets a braced list leave it out.
  std::string output{}; ///< Its type in words, if that varies.

  bool takesField = false; ///< Its input is one displacement field, whose components it takes together.

  bool Joins(const Arguments& arguments) const {
    return joinsVolumes || takesField || arguments.Has(joinsWith);
  }

  /// Whether it always does.
  bool KeepsType() const {
    return yields == Yields::Rounded || yields == Yields::Evolved || yields == Yields::Same;
  }
};

const std::vector<Step>& AllSteps();

/// Whether the step mixes the values of different pixels, or computes with them, when it is given labels.
bool BlendsLabels(const Step& step, const Arguments& arguments, bool isItkExact);

/// "uint8" to "int32", "float" and "double".
const char* TypeName(PixelType type);

/// Also knows the names of C and NumPy, such as "short" and "float32". Throws ArgumentError.
PixelType ParseType(const std::string& name);

/// The shortest text that reads back as this number, whatever the locale.
std::string FormatNumber(double number);

} // namespace voxa::detail
