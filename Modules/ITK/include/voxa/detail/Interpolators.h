#pragma once

#include <itkBSplineInterpolateImageFunction.h>
#include <itkConstantBoundaryCondition.h>
#include <itkLabelImageGaussianInterpolateImageFunction.h>
#include <itkLinearInterpolateImageFunction.h>
#include <itkNearestNeighborInterpolateImageFunction.h>
#include <itkWindowedSincInterpolateImageFunction.h>
#if __has_include(<itkLabelImageGenericInterpolateImageFunction.h>)
#include <itkLabelImageGenericInterpolateImageFunction.h>
#endif

#include <optional>
#include <typeinfo>
#include <utility>

#include "voxa/detail/Error.h"
#include "voxa/detail/ImageAccess.h"
#include "voxa/detail/filters/Resampling.h"

/// Recognises stock's interpolators by their exact classes, since a subclass may interpolate in its own way.
namespace voxa::detail {

template <typename TImage, typename TCoordinate, typename TWindowReal, unsigned int VRadius,
          typename TBoundary>
std::optional<SincWindow> FindSincWindow(const std::type_info& type) {
  const auto has = [&](auto* window) {
    using Window = std::remove_pointer_t<decltype(window)>;
    return type ==
           typeid(itk::WindowedSincInterpolateImageFunction<TImage, VRadius, Window, TBoundary, TCoordinate>);
  };
  using R = TWindowReal;
  const std::array matches = {
      has(static_cast<itk::Function::CosineWindowFunction<VRadius, R, R>*>(nullptr)),
      has(static_cast<itk::Function::HammingWindowFunction<VRadius, R, R>*>(nullptr)),
      has(static_cast<itk::Function::WelchWindowFunction<VRadius, R, R>*>(nullptr)),
      has(static_cast<itk::Function::LanczosWindowFunction<VRadius, R, R>*>(nullptr)),
      has(static_cast<itk::Function::BlackmanWindowFunction<VRadius, R, R>*>(nullptr))};
  const auto found = std::find(matches.begin(), matches.end(), true);
  return found != matches.end() ? std::optional(static_cast<SincWindow>(found - matches.begin()))
                                : std::nullopt;
}

/// Of this radius or a larger one.
template <typename TImage, typename TCoordinate, typename TWindowReal, unsigned int VRadius = 2>
std::optional<Interpolator> FindSinc(const std::type_info& type) {
  using Repeating = itk::ZeroFluxNeumannBoundaryCondition<TImage>;
  using Zero = itk::ConstantBoundaryCondition<TImage>;
  if (const auto window = FindSincWindow<TImage, TCoordinate, TWindowReal, VRadius, Repeating>(type)) {
    return Interpolator{Interpolation::Sinc, {3, VRadius, *window, false}};
  }
  if (const auto window = FindSincWindow<TImage, TCoordinate, TWindowReal, VRadius, Zero>(type)) {
    return Interpolator{Interpolation::Sinc, {3, VRadius, *window, true}};
  }
  if constexpr (VRadius < KernelShape::kLargestRadius) {
    return FindSinc<TImage, TCoordinate, TWindowReal, VRadius + 1>(type);
  } else {
    return std::nullopt;
  }
}

template <typename TCoefficient, typename TImage, typename TCoordinate>
std::optional<Interpolator> FindSpline(const itk::InterpolateImageFunction<TImage, TCoordinate>& function) {
  using Spline = itk::BSplineInterpolateImageFunction<TImage, TCoordinate, TCoefficient>;
  if (typeid(function) != typeid(Spline)) {
    return std::nullopt;
  }
  const auto order = static_cast<int>(static_cast<const Spline&>(function).GetSplineOrder());
  return order <= 5
             ? std::optional(Interpolator{order == 3 ? Interpolation::Cubic : Interpolation::Spline, {order}})
             : std::nullopt;
}

template <typename TImage, typename TCoordinate>
std::optional<Interpolator> FindGaussian(const itk::InterpolateImageFunction<TImage, TCoordinate>& function,
                                         const Grid& grid) {
  using Gaussian = itk::GaussianInterpolateImageFunction<TImage, TCoordinate>;
  const bool hasLabels =
      typeid(function) == typeid(itk::LabelImageGaussianInterpolateImageFunction<TImage, TCoordinate>);
  if (!hasLabels && typeid(function) != typeid(Gaussian)) {
    return std::nullopt;
  }
  const auto& gaussian = static_cast<const Gaussian&>(function);
  Interpolator found{hasLabels ? Interpolation::GaussianLabel : Interpolation::Gaussian};
  for (int axis = 0; axis < grid.dimension; ++axis) {
    const double sigma = gaussian.GetSigma()[axis];
    found.kernel.scales[axis] = 1 / (itk::Math::sqrt2 * sigma / grid.spacing[axis]);
    found.kernel.reaches[axis] = sigma * gaussian.GetAlpha() / grid.spacing[axis];
    if (!(sigma > 0 && found.kernel.reaches[axis] > 1e-3 && found.kernel.reaches[axis] < 1e6)) {
      return std::nullopt;
    }
  }
  return found;
}

/// Those that read no further than a pixel's neighbours.
template <typename TImage, typename TCoordinate>
std::optional<Interpolator> FindPlainInterpolator(
    const itk::InterpolateImageFunction<TImage, TCoordinate>* function) {
  const std::type_info& type = function != nullptr ? typeid(*function) : typeid(void);
  if (type == typeid(itk::LinearInterpolateImageFunction<TImage, TCoordinate>)) {
    return Interpolator{Interpolation::Linear};
  }
  if (type == typeid(itk::NearestNeighborInterpolateImageFunction<TImage, TCoordinate>)) {
    return Interpolator{Interpolation::Nearest};
  }
  return std::nullopt;
}

/// Windows and coefficients in float only meet the bound of an output that is in float.
template <typename TOutputPixel, typename TImage, typename TCoordinate>
std::optional<Interpolator> FindInterpolator(
    const itk::InterpolateImageFunction<TImage, TCoordinate>* function, const TImage& image) {
  std::optional<Interpolator> found = FindPlainInterpolator(function);
  if constexpr (ImageLayout<TImage>::kIsScalar) {
    if (found || function == nullptr) {
      return found;
    }
#if __has_include(<itkLabelImageGenericInterpolateImageFunction.h>)
    if (typeid(*function) ==
        typeid(itk::LabelImageGenericInterpolateImageFunction<TImage, itk::LinearInterpolateImageFunction,
                                                              TCoordinate>)) {
      return Interpolator{Interpolation::Label};
    }
#endif
    for (const std::optional<Interpolator>& other :
         {FindSpline<double>(*function), FindGaussian(*function, GridOf(image)),
          FindSinc<TImage, TCoordinate, double>(typeid(*function))}) {
      found = found ? found : other;
    }
    if constexpr (std::is_same_v<TOutputPixel, float>) {
      found = found ? found : FindSpline<float>(*function);
      if constexpr (std::is_same_v<TCoordinate, float>) {
        found = found ? found : FindSinc<TImage, TCoordinate, float>(typeid(*function));
      }
    }
  }
  return found;
}

inline Interpolator RequireInterpolator(const std::optional<Interpolator>& found) {
  if (!found) {
    throw NotAccelerated("its interpolator is a subclass, or of a kind that is not accelerated");
  }
  return *found;
}

/// The one value that all the components of a pixel have. An empty one is 0.
template <typename TPixel>
double RequireUniform(const TPixel& pixel) {
  if constexpr (std::is_arithmetic_v<TPixel>) {
    return pixel;
  } else {
    for (unsigned int component = 1; component < pixel.Size(); ++component) {
      if (pixel[component] != pixel[0]) {
        throw NotAccelerated("its value for the outside has components that differ");
      }
    }
    return pixel.Size() > 0 ? pixel[0] : 0;
  }
}

} // namespace voxa::detail
