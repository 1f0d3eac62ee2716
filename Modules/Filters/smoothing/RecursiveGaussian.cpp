#include "voxa/detail/filters/RecursiveGaussian.h"

#include <cmath>
#include <map>
#include <string>
#include <tuple>

#include "Engines/stencil/Stencil.h"
#include "Filters/Precision.h"
#include "Filters/StepParts.h"
#include "Filters/smoothing/GaussianPass.h"
#include "voxa/detail/Error.h"
#include "voxa/detail/filters/Gradient.h"
#include "voxa/detail/filters/Pointwise.h"

namespace voxa::detail {
namespace {

using Orders = std::array<int, 3>;

/// Builds a filter of several passes. Results that begin with the same passes share them.
class Composite {
public:
  Composite(const ImageFacts& images, bool normalizes)
      : m_Images(images), m_Normalizes(normalizes), m_Operation(images.input) {}

  /// Adds a derivative, per physical unit, to those that Finish merges.
  void AddDerivative(const Orders& orders, const Sigmas& sigmas) {
    Value value = 0;
    double gain = 1;
    // Rows are the slowest to filter along on either back end, and the first axis has the fewest passes.
    for (int axis = 0; axis < m_Images.dimension; ++axis) {
      Value& result = m_Done[{value, orders[axis], sigmas[axis]}];
      if (result == 0) {
        result =
            AddGaussianPass(m_Operation, value, m_Images, {axis, orders[axis], sigmas[axis], m_Normalizes},
                            axis + 1 == m_Images.dimension);
      }
      value = result;
      gain /= std::pow(m_Images.spacing[axis], orders[axis]);
    }
    m_Parts.push_back(value);
    m_Gains.push_back(gain);
  }

  /// Adds the derivative of this order along each axis.
  void AddEachAxis(int order, double sigma) {
    for (int axis = 0; axis < m_Images.dimension; ++axis) {
      Orders orders{};
      orders[axis] = order;
      AddDerivative(orders, {sigma, sigma, sigma});
    }
  }

  Operation Finish(Merge::Kind kind, const std::optional<Matrix>& rotation = {}) {
    const bool isFloatAnyway = m_Operation.nodes.back().engine.Facts().arithmetic == PixelType::Float32;
    if (m_Parts.size() == 1 &&
        (isFloatAnyway || m_Images.output == PixelType::Float32 || !m_Images.repeatsQuirks)) {
      m_Operation.formats[m_Operation.Last()].type = m_Images.output;
    } else {
      const int components = kind == Merge::Kind::Components ? static_cast<int>(m_Parts.size()) : 1;
      m_Operation.Add(Combination{{kind, m_Gains, rotation}}, m_Parts, {m_Images.output, components});
    }
    return m_Operation;
  }

private:
  const ImageFacts& m_Images;
  bool m_Normalizes;
  Operation m_Operation;
  std::map<std::tuple<Value, int, double>, Value> m_Done;
  std::vector<Value> m_Parts;
  std::vector<double> m_Gains;
};

} // namespace

Operation RecursiveGaussian(const ImageFacts& images, int axis, int order, double sigma, bool normalizes) {
  if (axis < 0 || axis >= images.dimension || order < 0 || order > 2) {
    throw Error("the direction is not an axis of the image, or the order is not 0, 1 or 2");
  }
  return SingleNode(images, MakeRecursion(images, {axis, order, sigma, normalizes}, AllowsFloat(images)));
}

Operation SmoothingRecursiveGaussian(const ImageFacts& images, const Sigmas& sigmas) {
  Composite composite(images, false);
  composite.AddDerivative({}, sigmas);
  return composite.Finish(Merge::Kind::Components);
}

Operation GradientRecursiveGaussian(const ImageFacts& images, const Sigmas& sigmas, bool normalizes,
                                    bool useDirection) {
  Composite composite(images, normalizes);
  for (int derived = 0; derived < images.dimension; ++derived) {
    Orders orders{};
    orders[derived] = 1;
    Sigmas byAxis{};
    for (int axis = 0; axis < images.dimension; ++axis) {
      byAxis[axis] = sigmas[axis == derived ? images.dimension - 1 : axis < derived ? axis : axis - 1];
    }
    composite.AddDerivative(orders, byAxis);
  }
  return composite.Finish(Merge::Kind::Components,
                          useDirection ? std::optional(GradientRotation(images)) : std::nullopt);
}

Operation GradientMagnitudeRecursiveGaussian(const ImageFacts& images, double sigma, bool normalizes) {
  Composite composite(images, normalizes);
  composite.AddEachAxis(1, sigma);
  return composite.Finish(images.repeatsQuirks ? Merge::Kind::UnscaledNorm : Merge::Kind::Norm);
}

Operation LaplacianRecursiveGaussian(const ImageFacts& images, double sigma, bool normalizes) {
  Composite composite(images, normalizes);
  composite.AddEachAxis(2, sigma);
  return composite.Finish(Merge::Kind::Sum);
}

Operation HessianRecursiveGaussian(const ImageFacts& images, double sigma, bool normalizes,
                                   bool reversesAxes) {
  Composite composite(images, normalizes);
  for (int row = 0; row < images.dimension; ++row) {
    for (int column = row; column < images.dimension; ++column) {
      Orders orders{};
      ++orders[reversesAxes ? images.dimension - 1 - row : row];
      ++orders[reversesAxes ? images.dimension - 1 - column : column];
      composite.AddDerivative(orders, {sigma, sigma, sigma});
    }
  }
  return composite.Finish(Merge::Kind::Components);
}

namespace {

Operation DescribeRecursiveGaussian(const ImageFacts& images, const Arguments& arguments,
                                    StepContext& /*context*/) {
  // A single slice has nothing to be smoothed with, and stock would refuse so short a line.
  ImageFacts flattened = images;
  while (flattened.dimension > 1 && images.size[flattened.dimension - 1] == 1) {
    --flattened.dimension;
  }
  const PixelTraits& type = Traits(images.output);
  flattened.output = type.isInteger ? PixelType::Float32 : images.output;
  Operation operation = SmoothingRecursiveGaussian(flattened, arguments.PerAxis("sigma", images));
  if (type.isInteger) {
    // It dips a little below 0 beside an edge, which an unsigned type would wrap.
    AddClamp(operation, type.lowest, type.highest, images.output);
  }
  return operation;
}

Declared Normalize() {
  return Flag("normalize", "Multiply a derivative of order n by sigma^n, to compare scales");
}

template <Operation (*Make)(const ImageFacts&, double, bool)>
Operation AtOneScale(const ImageFacts& images, const Arguments& arguments, StepContext& /*context*/) {
  return Make(images, arguments.Number("sigma"), arguments.Flag("normalize"));
}

Operation DescribeDerivative(const ImageFacts& images, const Arguments& arguments, StepContext& /*context*/) {
  const auto axis = static_cast<int>(arguments.Number("axis"));
  if (axis >= images.dimension) {
    throw ArgumentError("axis is " + std::to_string(axis) + ", but the image has only axes 0 and 1");
  }
  return RecursiveGaussian(images, axis, static_cast<int>(arguments.Number("order")),
                           arguments.Number("sigma"), arguments.Flag("normalize"));
}

} // namespace

std::vector<Step> RecursiveGaussianSteps() {
  return {
      {"recursive-gaussian",
       "SmoothingRecursiveGaussian",
       "Gaussian smoothing, as fast at any sigma",
       Yields::Rounded,
       {Sigma().PerAxis()},
       DescribeRecursiveGaussian},
      {"gaussian-gradient",
       "GradientRecursiveGaussian",
       "The gradient of the smoothed image, as a vector in LPS",
       Yields::Float,
       {Sigma(), Normalize()},
       [](const ImageFacts& images, const Arguments& arguments, StepContext&) {
         const double sigma = arguments.Number("sigma");
         return GradientRecursiveGaussian(images, {sigma, sigma, sigma}, arguments.Flag("normalize"), true);
       },
       Components::Gradient},
      {"gaussian-gradient-magnitude",
       "GradientMagnitudeRecursiveGaussian",
       "The length of the smoothed image's gradient",
       Yields::Float,
       {Sigma(), Normalize()},
       AtOneScale<GradientMagnitudeRecursiveGaussian>},
      {"gaussian-laplacian",
       "LaplacianRecursiveGaussian",
       "The Laplacian of the smoothed image",
       Yields::Float,
       {Sigma(), Normalize()},
       AtOneScale<LaplacianRecursiveGaussian>},
      {"hessian",
       "HessianRecursiveGaussian",
       "The smoothed image's second derivatives along its own axes: xx, xy, xz, yy, yz, zz",
       Yields::Float,
       {Sigma(), Normalize()},
       [](const ImageFacts& images, const Arguments& arguments, StepContext& context) {
         return HessianRecursiveGaussian(images, arguments.Number("sigma"), arguments.Flag("normalize"),
                                         context.contents.countsFromLastAxis);
       },
       Components::SymmetricMatrix},
      {"gaussian-derivative",
       "RecursiveGaussian",
       "A Gaussian or its derivative per pixel, along one axis only",
       Yields::Float,
       {Sigma(), Integer("axis", "0 is x").From(0, 2).Default(0),
        Integer("order", "0 only smooths").From(0, 2).Default(1), Normalize()},
       DescribeDerivative},
  };
}

} // namespace voxa::detail
