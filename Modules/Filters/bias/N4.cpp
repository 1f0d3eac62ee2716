#include <algorithm>
#include <cmath>
#include <numeric>

#include "Engines/grid/Lattice.h"
#include "Engines/splines/BiasPass.h"
#include "Filters/Pairing.h"
#include "Filters/StepParts.h"
#include "Filters/bias/BiasFit.h"
#include "Filters/pointwise/Formulas.h"
#include "Filters/statistics/Otsu.h"

namespace voxa::detail {
namespace {

/// Which pixels the field is fitted to. Images are named by their place among the inputs.
struct Selection {
  std::optional<int> mask;
  std::optional<double> maskLabel;
  std::optional<int> confidence;
  double above = -HUGE_VAL; ///< Only greater pixels count.
};

/// Adds the logarithm as BiasSamples has it, and its count. As in stock, a pixel that is not positive enters
/// as it is.
void AddLogarithm(Graph& graph, const std::vector<Value>& images, const Selection& selection,
                  bool repeatsQuirks) {
  using Kind = Formula::Kind;
  // In double the logarithm rounds to stock's, whose last bit decides whether the greatest pixels are
  // counted.
  const bool fitsFloat = std::all_of(images.begin(), images.end(),
                                     [&](Value image) { return FitsFloat(graph.Format(image).type); });
  Formula formula = FormulaIn(fitsFloat && !repeatsQuirks ? PixelType::Float32 : PixelType::Float64);
  const Formula::Term zero = formula.Constant(0);
  Formula::Term counts = formula.IsGreater(kPixel, formula.Constant(selection.above));
  counts = formula.Multiply(counts, formula.IsFinite(kPixel));
  if (selection.mask) {
    const Formula::Term mask = formula.Pixel(*selection.mask);
    const Formula::Term isIn =
        selection.maskLabel ? formula.Apply(Kind::IsEqual, mask, formula.Constant(*selection.maskLabel))
        : repeatsQuirks     ? formula.IsOutside(mask, 0, 0)
                            : formula.IsGreater(formula.Apply(Kind::Abs, mask), zero);
    counts = formula.Multiply(counts, isIn);
  }
  if (selection.confidence) {
    counts = formula.Multiply(counts, formula.IsGreater(formula.Pixel(*selection.confidence), zero));
  }
  const Formula::Term isPositive = formula.IsGreater(kPixel, zero);
  const Formula::Term value = formula.Select(isPositive, formula.Apply(Kind::Log, kPixel), kPixel);
  const Formula::Term result = formula.Select(counts, value, formula.Constant(NAN));
  const Formula::Term isCounted = formula.IsGreater(counts, zero);
  graph.Add(Expression{formula, result, {isCounted}}, images, {PixelType::Float32});
  graph.AddCounts(1);
}

/// The same pixels, numbered from 0.
Array FromIndexZero(Array image) {
  image.host.box.start = {};
  return image;
}

/// Its inputs are the image and the lattice. It gives the image over the field, or else the field.
Graph Correction(const ImageFacts& images, const Extent& orders, const Extent& controlPoints,
                 bool givesField) {
  AxisMatrices bases;
  for (int axis = 0; axis < images.dimension; ++axis) {
    BandMatrix basis = SplineBasis({images.size[axis]}, static_cast<int>(orders[axis]), controlPoints[axis]);
    basis.start = images.start[axis];
    bases[axis] = std::make_shared<BandMatrix>(std::move(basis));
  }
  Graph graph(PixelFormat{images.input});
  const Value logarithm =
      AddProducts(graph, graph.AddInput({PixelType::Float32}), bases, FirstAxes(images.dimension));
  Formula formula = FormulaIn(RealType(images.input));
  const Formula::Term field = formula.Apply(Formula::Kind::Exp, formula.Pixel(1));
  const Formula::Term result = givesField ? field : formula.Apply(Formula::Kind::Divide, kPixel, field);
  graph.Add(Expression{formula, result}, {0, logarithm}, {images.output});
  return graph;
}

/// The operation's graph stands for one pass of an iteration.
Operation Fitting(const ImageFacts& images, const std::vector<Array>& secondImages,
                  const N4Settings& settings, double share, std::function<void(Workspace&)> run) {
  Operation guess(images.input);
  for (const Array& image : secondImages) {
    guess.AddSecondImage(image);
  }
  const auto basis = std::make_shared<BandMatrix>(SplineBasis({images.size[images.dimension - 1]}, 3, 4));
  guess.Add(BiasPass{BiasPass::Kind::Residual, images.dimension - 1, basis}, {0, 0}, {images.output});
  const double iterations = std::accumulate(settings.iterations.begin(), settings.iterations.end(), 0.0);
  return Proceeding(std::move(guess), {1 + 4 * iterations * share, std::move(run), true});
}

/// By default 4, but no less than 32 pixels remain.
std::array<SplineSamples, 3> ShrunkAxes(const ImageFacts& images, const Arguments& arguments) {
  std::array<SplineSamples, 3> axes;
  for (int axis = 0; axis < images.dimension; ++axis) {
    const std::int64_t length = images.size[axis];
    const std::int64_t step = arguments.Has("shrink")
                                  ? std::min(arguments.WholePerAxis("shrink", images)[axis], length)
                                  : std::clamp<std::int64_t>(length / 32, 1, 4);
    const std::int64_t count = length / step;
    axes[axis] = {length, count, (length - (count - 1) * step) / 2, step};
  }
  return axes;
}

Selection SelectForStep(Workspace& workspace, const ImageFacts& images) {
  const std::vector<Array>& inputs = workspace.AllKept();
  Selection selection;
  Sample sample{images.input};
  sample.skipsInfinities = true;
  if (inputs.size() > 1) {
    selection.mask = 1;
    sample.mask = 1;
  }
  const Surveyor surveyor = workspace.Survey(inputs);
  const Moments range = surveyor({sample, {}, false}).moments;
  if (selection.mask && range.count + range.nanCount == 0) {
    throw ArgumentError("n4: mask is empty");
  }
  if (!(range.greatest > 0)) {
    throw ArgumentError(std::string("n4: the image has no positive pixel") +
                        (selection.mask ? " within the mask" : "") + ", and the method works on logarithms");
  }
  if (!selection.mask && range.least < range.greatest) {
    selection.above = OtsuThreshold(surveyor, sample, range, 256);
  }
  selection.above = images.repeatsQuirks ? selection.above : std::max(selection.above, 0.0);
  return selection;
}

Operation DescribeN4(const ImageFacts& images, const Arguments& arguments, StepContext& context) {
  constexpr std::size_t kMostLevels = 8;
  const std::vector<double> iterations =
      arguments.Has("iterations") ? arguments.List("iterations") : std::vector<double>(4, 50);
  if (iterations.size() > kMostLevels) {
    throw ArgumentError("iterations has " + std::to_string(iterations.size()) +
                        " levels, but may have at most 8");
  }
  const N4Settings settings{{iterations.begin(), iterations.end()},
                            static_cast<float>(arguments.Number("tolerance"))};
  N4Parameters parameters{3, {1, 1, 1}, [=] { return N4Settings(settings); }};
  BiasSamples samples{images.dimension, ShrunkAxes(images, arguments), {}, {}};
  samples.repeatsQuirks = images.repeatsQuirks;
  Rearrangement thinning{};
  for (int axis = 0; axis < 3; ++axis) {
    SplineSamples& along = samples.axes[axis];
    samples.orders[axis] = along.count > 1 ? parameters.order : 0;
    parameters.controlPoints[axis] = samples.orders[axis] + 1;
    thinning.bounds.size[axis] = along.count;
    thinning.steps[axis] = along.step;
    thinning.offsets[axis] = images.start[axis] + along.first;
    // ITK's programs stretch the shrunk image's spline over the whole one.
    along = images.repeatsQuirks ? SplineSamples{along.count} : along;
  }

  const auto run = [=, givesField = arguments.Flag("field")](Workspace& workspace) {
    const Selection selection = SelectForStep(workspace, images);
    Graph graph = GraphOf(workspace.Inputs());
    std::vector<Value> shrunk = graph.inputs;
    for (Value& image : shrunk) {
      image = thinning.bounds == images.Bounds() ? image : graph.Add(thinning, {image}, graph.Format(image));
    }
    AddLogarithm(graph, shrunk, selection, images.repeatsQuirks);
    const auto [logarithm, counts] = workspace.Run(graph, workspace.Inputs());
    if (counts[0] == 0) {
      throw ArgumentError("n4: shrinking leaves none of the mask's positive pixels; give a shrink of 1");
    }
    BiasSamples found = samples;
    found.logarithm = logarithm;
    found.count = counts[0];
    const ControlPoints lattice = FitBiasField(workspace, found, parameters);
    workspace.Finish(Correction(images, samples.orders, lattice.size, givesField),
                     {workspace.Inputs()[0], ImageOf(lattice)});
  };
  std::vector<Array> mask;
  if (arguments.Has("mask")) {
    mask.push_back(UsePaired("mask", arguments.Paired("mask"), images, context));
  }
  return Fitting(
      images, mask, settings,
      static_cast<double>(thinning.bounds.Pixels()) / static_cast<double>(images.Bounds().Pixels()), run);
}

} // namespace

Operation N4(const ImageFacts& images, const N4Parameters& parameters, const std::optional<Array>& mask,
             const std::optional<Array>& confidence) {
  BiasSamples samples{images.dimension, {}, {}, {}};
  for (int axis = 0; axis < images.dimension; ++axis) {
    if (images.size[axis] < 2 || parameters.order < 1 || parameters.controlPoints[axis] <= parameters.order) {
      throw NotAccelerated("it has too few pixels or control points along an axis, or a spline of order 0");
    }
    samples.axes[axis] = {images.size[axis]};
    samples.orders[axis] = parameters.order;
  }
  Selection selection;
  selection.maskLabel = parameters.maskLabel;
  std::vector<Array> secondImages;
  for (const auto& [image, place] : {std::pair(mask, &selection.mask), {confidence, &selection.confidence}}) {
    if (image) {
      secondImages.push_back(*image);
      *place = static_cast<int>(secondImages.size());
    }
  }
  return Fitting(images, secondImages, parameters.settings(), 1, [=](Workspace& workspace) {
    Graph graph = GraphOf(workspace.AllKept());
    AddLogarithm(graph, graph.inputs, selection, true);
    const auto [logarithm, counts] = workspace.Run(graph, workspace.Inputs());
    BiasSamples found = samples;
    found.logarithm = FromIndexZero(logarithm);
    found.count = counts[0];
    if (selection.confidence) {
      found.confidence = FromIndexZero(workspace.Inputs().back());
    }
    const ControlPoints lattice = FitBiasField(workspace, found, parameters);
    workspace.Finish(Correction(images, samples.orders, lattice.size, false),
                     {workspace.Inputs()[0], ImageOf(lattice)});
  });
}

std::vector<Step> BiasSteps() {
  return {{"n4",
           "N4BiasFieldCorrection",
           "Divides out the smooth field by which an MR scanner shades its image",
           Yields::Real,
           {Paired("mask", "The field is fitted where it is neither 0 nor NaN")
                .ReadWhole()
                .Otherwise("the pixels above Otsu's threshold"),
            Integer("shrink", "It is fitted to every so many pixels")
                .PerAxis()
                .From(1, 1e9)
                .Otherwise("4, or as much as leaves 32 pixels"),
            Integer("iterations", "The most for each level; each halves the spline's spans")
                .List()
                .From(0, 1e6)
                .Otherwise("50 for each of 4 levels"),
            Real("tolerance", "A level ends once the field changes by no more than this share")
                .From(0, 1)
                .Default(0.001),
            Flag("field", "Give the field, and not the corrected image")},
           DescribeN4}};
}

} // namespace voxa::detail
