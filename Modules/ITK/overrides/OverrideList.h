#pragma once

#include <itkBinaryBallStructuringElement.h>

#include <type_traits>
#include <vector>

#include "voxa/AbsImageFilter.h"
#include "voxa/AbsoluteValueDifferenceImageFilter.h"
#include "voxa/AddImageFilter.h"
#include "voxa/AndImageFilter.h"
#include "voxa/BSplineControlPointImageFilter.h"
#include "voxa/BSplineDecompositionImageFilter.h"
#include "voxa/BilateralImageFilter.h"
#include "voxa/BinShrinkImageFilter.h"
#include "voxa/BinaryContourImageFilter.h"
#include "voxa/BinaryDilateImageFilter.h"
#include "voxa/BinaryErodeImageFilter.h"
#include "voxa/BinaryFillholeImageFilter.h"
#include "voxa/BinaryReconstructionByDilationImageFilter.h"
#include "voxa/BinaryReconstructionByErosionImageFilter.h"
#include "voxa/BinaryThresholdImageFilter.h"
#include "voxa/BoxMeanImageFilter.h"
#include "voxa/CastImageFilter.h"
#include "voxa/ClampImageFilter.h"
#include "voxa/ComposeDisplacementFieldsImageFilter.h"
#include "voxa/ConnectedComponentImageFilter.h"
#include "voxa/ConnectedThresholdImageFilter.h"
#include "voxa/CurvatureAnisotropicDiffusionImageFilter.h"
#include "voxa/CurvatureFlowImageFilter.h"
#include "voxa/DemonsRegistrationFilter.h"
#include "voxa/DerivativeImageFilter.h"
#include "voxa/DiffeomorphicDemonsRegistrationFilter.h"
#include "voxa/DiscreteGaussianImageFilter.h"
#include "voxa/DisplacementFieldJacobianDeterminantFilter.h"
#include "voxa/DivideImageFilter.h"
#include "voxa/ExpImageFilter.h"
#include "voxa/ExponentialDisplacementFieldImageFilter.h"
#include "voxa/Factory.h"
#include "voxa/FastSymmetricForcesDemonsRegistrationFilter.h"
#include "voxa/GradientAnisotropicDiffusionImageFilter.h"
#include "voxa/GradientImageFilter.h"
#include "voxa/GradientMagnitudeImageFilter.h"
#include "voxa/GradientMagnitudeRecursiveGaussianImageFilter.h"
#include "voxa/GradientRecursiveGaussianImageFilter.h"
#include "voxa/GrayscaleDilateImageFilter.h"
#include "voxa/GrayscaleErodeImageFilter.h"
#include "voxa/GrayscaleFillholeImageFilter.h"
#include "voxa/GrayscaleMorphologicalClosingImageFilter.h"
#include "voxa/GrayscaleMorphologicalOpeningImageFilter.h"
#include "voxa/HausdorffDistanceImageFilter.h"
#include "voxa/Hessian3DToVesselnessMeasureImageFilter.h"
#include "voxa/HessianRecursiveGaussianImageFilter.h"
#include "voxa/HessianToObjectnessMeasureImageFilter.h"
#include "voxa/HistogramMatchingImageFilter.h"
#include "voxa/ImageToHistogramFilter.h"
#include "voxa/IntensityWindowingImageFilter.h"
#include "voxa/InvertDisplacementFieldImageFilter.h"
#include "voxa/InvertIntensityImageFilter.h"
#include "voxa/LabelContourImageFilter.h"
#include "voxa/LabelOverlapMeasuresImageFilter.h"
#include "voxa/LabelStatisticsImageFilter.h"
#include "voxa/LaplacianImageFilter.h"
#include "voxa/LaplacianRecursiveGaussianImageFilter.h"
#include "voxa/LogImageFilter.h"
#include "voxa/MaskImageFilter.h"
#include "voxa/MaskNegatedImageFilter.h"
#include "voxa/MaskedImageToHistogramFilter.h"
#include "voxa/MaximumImageFilter.h"
#include "voxa/MeanImageFilter.h"
#include "voxa/MedianImageFilter.h"
#include "voxa/MinimumImageFilter.h"
#include "voxa/MinimumMaximumImageFilter.h"
#include "voxa/MultiScaleHessianBasedMeasureImageFilter.h"
#include "voxa/MultiplyImageFilter.h"
#include "voxa/N4BiasFieldCorrectionImageFilter.h"
#include "voxa/NeighborhoodOperatorImageFilter.h"
#include "voxa/NormalizeImageFilter.h"
#include "voxa/NotImageFilter.h"
#include "voxa/OrImageFilter.h"
#include "voxa/ReconstructionByDilationImageFilter.h"
#include "voxa/ReconstructionByErosionImageFilter.h"
#include "voxa/RecursiveGaussianImageFilter.h"
#include "voxa/RelabelComponentImageFilter.h"
#include "voxa/ResampleImageFilter.h"
#include "voxa/RescaleIntensityImageFilter.h"
#include "voxa/ShiftScaleImageFilter.h"
#include "voxa/ShrinkImageFilter.h"
#include "voxa/SigmoidImageFilter.h"
#include "voxa/SignedMaurerDistanceMapImageFilter.h"
#include "voxa/SmoothingRecursiveGaussianImageFilter.h"
#include "voxa/SobelEdgeDetectionImageFilter.h"
#include "voxa/SqrtImageFilter.h"
#include "voxa/SquareImageFilter.h"
#include "voxa/StatisticsImageFilter.h"
#include "voxa/SubtractImageFilter.h"
#include "voxa/ThresholdImageFilter.h"
#include "voxa/TransformToDisplacementFieldFilter.h"
#include "voxa/VectorNeighborhoodOperatorImageFilter.h"
#include "voxa/WarpImageFilter.h"
#include "voxa/WarpVectorImageFilter.h"
#include "voxa/XorImageFilter.h"

#if __has_include(<itkAdaptiveNonLocalMeansDenoisingImageFilter.h>)
#include "voxa/AdaptiveNonLocalMeansDenoisingImageFilter.h"
#endif

/// The one list of what RegisterOverrides() and the plug-in cover.
namespace voxa::detail {

template <typename... TFilters>
void Append(std::vector<Override>& list) {
  (list.push_back(Override::Of<TFilters>()), ...);
}

template <typename In, typename Out>
void AppendPointwise(std::vector<Override>& list) {
  Append<AbsImageFilter<In, Out>, BinaryThresholdImageFilter<In, Out>, CastImageFilter<In, Out>,
         ClampImageFilter<In, Out>, ExpImageFilter<In, Out>, IntensityWindowingImageFilter<In, Out>,
         LogImageFilter<In, Out>, NormalizeImageFilter<In, Out>, RescaleIntensityImageFilter<In, Out>,
         ShiftScaleImageFilter<In, Out>, SigmoidImageFilter<In, Out>, SqrtImageFilter<In, Out>,
         SquareImageFilter<In, Out>>(list);
}

template <typename In, typename Out>
void AppendRegridding(std::vector<Override>& list) {
  Append<BinShrinkImageFilter<In, Out>, ResampleImageFilter<In, Out>, ShrinkImageFilter<In, Out>>(list);
}

template <typename In, typename Out>
void AppendNeighbourhoods(std::vector<Override>& list) {
  Append<BilateralImageFilter<In, Out>, BoxMeanImageFilter<In, Out>, DiscreteGaussianImageFilter<In, Out>,
         GradientMagnitudeImageFilter<In, Out>, GradientMagnitudeRecursiveGaussianImageFilter<In, Out>,
         LaplacianRecursiveGaussianImageFilter<In, Out>, MeanImageFilter<In, Out>, MedianImageFilter<In, Out>,
         NeighborhoodOperatorImageFilter<In, Out>, NeighborhoodOperatorImageFilter<In, Out, double>,
         RecursiveGaussianImageFilter<In, Out>, SmoothingRecursiveGaussianImageFilter<In, Out>>(list);
  // Stock ITK does not compile these for other types.
  if constexpr (std::is_signed_v<typename Out::PixelType>) {
    Append<DerivativeImageFilter<In, Out>>(list);
  }
  if constexpr (std::is_floating_point_v<typename Out::PixelType>) {
    Append<CurvatureAnisotropicDiffusionImageFilter<In, Out>, CurvatureFlowImageFilter<In, Out>,
           GradientAnisotropicDiffusionImageFilter<In, Out>, SobelEdgeDetectionImageFilter<In, Out>>(list);
    if constexpr (std::is_floating_point_v<typename In::PixelType>) {
      Append<LaplacianImageFilter<In, Out>>(list);
    }
  }
}

/// Each filter that mostly has one image type throughout.
template <typename In>
void AppendUniform(std::vector<Override>& list) {
  Append<AbsoluteValueDifferenceImageFilter<In, In, In>, AddImageFilter<In>, DivideImageFilter<In, In, In>,
         HistogramMatchingImageFilter<In, In>, InvertIntensityImageFilter<In>, MaximumImageFilter<In>,
         MinimumImageFilter<In>, MinimumMaximumImageFilter<In>, MultiplyImageFilter<In>,
         NotImageFilter<In, In>, Statistics::ImageToHistogramFilter<In>, StatisticsImageFilter<In>,
         SubtractImageFilter<In>, ThresholdImageFilter<In>>(list);
  if constexpr (std::is_integral_v<typename In::PixelType>) {
    Append<AndImageFilter<In>, OrImageFilter<In>, XorImageFilter<In>>(list);
  }
}

template <typename In, typename Mask>
void AppendMasked(std::vector<Override>& list) {
  Append<MaskImageFilter<In, Mask>, MaskNegatedImageFilter<In, Mask>,
         Statistics::MaskedImageToHistogramFilter<In, Mask>>(list);
}

/// With the Hessians that stock's filter gives by default.
template <typename In>
void AppendVessels(std::vector<Override>& list) {
  using Hessians = typename HessianRecursiveGaussianImageFilter<In>::OutputImageType;
  using Pixel =
      std::conditional_t<std::is_floating_point_v<typename In::PixelType>, typename In::PixelType, float>;
  using Out = itk::Image<Pixel, In::ImageDimension>;
  Append<HessianToObjectnessMeasureImageFilter<Hessians, Out>,
         MultiScaleHessianBasedMeasureImageFilter<In, Hessians, Out>>(list);
  if constexpr (In::ImageDimension == 3) {
    Append<Hessian3DToVesselnessMeasureImageFilter<Pixel>>(list);
  }
}

/// With the types that labels mostly have.
template <typename In>
void AppendLabels(std::vector<Override>& list) {
  using Bytes = itk::Image<unsigned char, In::ImageDimension>;
  using Shorts = itk::Image<unsigned short, In::ImageDimension>;
  using Ints = itk::Image<unsigned int, In::ImageDimension>;
  Append<ConnectedComponentImageFilter<In, Shorts>, ConnectedComponentImageFilter<In, Ints>,
         ConnectedThresholdImageFilter<In, In>, ConnectedThresholdImageFilter<In, Bytes>,
         GrayscaleFillholeImageFilter<In, In>, HausdorffDistanceImageFilter<In, In>,
         LabelStatisticsImageFilter<In, Bytes>, LabelStatisticsImageFilter<In, Shorts>,
         LabelStatisticsImageFilter<In, Ints>, ReconstructionByDilationImageFilter<In, In>,
         ReconstructionByErosionImageFilter<In, In>>(list);
  if constexpr (std::is_integral_v<typename In::PixelType>) {
    Append<BinaryContourImageFilter<In, In>, BinaryFillholeImageFilter<In>,
           BinaryReconstructionByDilationImageFilter<In>, BinaryReconstructionByErosionImageFilter<In>,
           ConnectedComponentImageFilter<In, In>, LabelContourImageFilter<In, In>,
           LabelOverlapMeasuresImageFilter<In>, LabelStatisticsImageFilter<In, In>,
           RelabelComponentImageFilter<In, In>, RelabelComponentImageFilter<Ints, In>,
           RelabelComponentImageFilter<Ints, Ints>>(list);
  }
}

template <typename In, typename Kernel>
void AppendMorphology(std::vector<Override>& list) {
  Append<GrayscaleDilateImageFilter<In, In, Kernel>, GrayscaleErodeImageFilter<In, In, Kernel>,
         GrayscaleMorphologicalClosingImageFilter<In, In, Kernel>,
         GrayscaleMorphologicalOpeningImageFilter<In, In, Kernel>>(list);
  if constexpr (!std::is_same_v<typename In::PixelType, double>) { // ANTs keeps its masks in float.
    Append<BinaryDilateImageFilter<In, In, Kernel>, BinaryErodeImageFilter<In, In, Kernel>>(list);
  }
}

/// With displacements and coordinates of this real type.
template <typename Real, unsigned int VDimension>
void AppendFields(std::vector<Override>& list) {
  using Field = itk::Image<itk::Vector<Real, VDimension>, VDimension>;
  Append<ComposeDisplacementFieldsImageFilter<Field>, DisplacementFieldJacobianDeterminantFilter<Field, Real>,
         ExponentialDisplacementFieldImageFilter<Field, Field>, InvertDisplacementFieldImageFilter<Field>,
         ResampleImageFilter<Field, Field>, TransformToDisplacementFieldFilter<Field>,
         VectorNeighborhoodOperatorImageFilter<Field, Field>, WarpVectorImageFilter<Field, Field, Field>>(
      list);
  if constexpr (std::is_same_v<Real, float>) {
    Append<ResampleImageFilter<Field, Field, float>, TransformToDisplacementFieldFilter<Field, float>>(list);
  }
}

/// What ANTs' programs for MR ask for, in float.
template <typename In>
void AppendCorrections(std::vector<Override>& list) {
  using Lattice = itk::Image<itk::Vector<float, 1>, In::ImageDimension>;
  Append<BSplineControlPointImageFilter<Lattice>, N4BiasFieldCorrectionImageFilter<In>,
         N4BiasFieldCorrectionImageFilter<In, In>>(list);
#if __has_include(<itkAdaptiveNonLocalMeansDenoisingImageFilter.h>)
  Append<AdaptiveNonLocalMeansDenoisingImageFilter<In>>(list);
#endif
}

// Each of the rest is one family. With one input type, it is a shard: a library that the plug-in loads by
// itself.

template <typename TPixel, unsigned int VDimension>
void AppendValues(std::vector<Override>& list) {
  using In = itk::Image<TPixel, VDimension>;
  using Bytes = itk::Image<unsigned char, VDimension>;
  AppendUniform<In>(list);
  AppendMasked<In, In>(list);
  AppendMasked<In, Bytes>(list);
  AppendLabels<In>(list);
  AppendPointwise<In, In>(list);
  AppendPointwise<In, itk::Image<float, VDimension>>(list);
  Append<BinaryThresholdImageFilter<In, Bytes>, IntensityWindowingImageFilter<In, Bytes>,
         RescaleIntensityImageFilter<In, Bytes>>(list);
}

template <typename TPixel, unsigned int VDimension>
void AppendWindows(std::vector<Override>& list) {
  using In = itk::Image<TPixel, VDimension>;
  using Floats = itk::Image<float, VDimension>;
  using FloatVectors = itk::Image<itk::CovariantVector<float, VDimension>, VDimension>;
  AppendNeighbourhoods<In, In>(list);
  AppendNeighbourhoods<In, Floats>(list);
  AppendVessels<In>(list);
  AppendMorphology<In, itk::FlatStructuringElement<VDimension>>(list);
  AppendMorphology<In, itk::BinaryBallStructuringElement<TPixel, VDimension>>(list);
  Append<GradientImageFilter<In>, GradientRecursiveGaussianImageFilter<In>,
         GradientRecursiveGaussianImageFilter<In, FloatVectors>, HessianRecursiveGaussianImageFilter<In>,
         SignedMaurerDistanceMapImageFilter<In, Floats>,
         SignedMaurerDistanceMapImageFilter<In, itk::Image<double, VDimension>>>(list);
}

template <typename TPixel, unsigned int VDimension>
void AppendGeometry(std::vector<Override>& list) {
  using In = itk::Image<TPixel, VDimension>;
  using Floats = itk::Image<float, VDimension>;
  using Field = itk::Image<itk::Vector<float, VDimension>, VDimension>;
  AppendRegridding<In, In>(list);
  AppendRegridding<In, Floats>(list);
  Append<BSplineDecompositionImageFilter<In, itk::Image<double, VDimension>>,
         DemonsRegistrationFilter<In, In, Field>, WarpImageFilter<In, In, Field>>(list);
  if constexpr (std::is_floating_point_v<TPixel>) {
    using PreciseField = itk::Image<itk::Vector<double, VDimension>, VDimension>;
    using OwnField = itk::Image<itk::Vector<TPixel, VDimension>, VDimension>;
    AppendFields<TPixel, VDimension>(list);
    Append<DemonsRegistrationFilter<In, In, PreciseField>, WarpImageFilter<In, In, PreciseField>,
           DiffeomorphicDemonsRegistrationFilter<In, In, OwnField>,
           FastSymmetricForcesDemonsRegistrationFilter<In, In, OwnField>>(list);
  }
  if constexpr (std::is_same_v<TPixel, float>) {
    AppendCorrections<In>(list);
    Append<BSplineDecompositionImageFilter<In, In>, ResampleImageFilter<In, In, float>>(list);
  }
}

} // namespace voxa::detail
