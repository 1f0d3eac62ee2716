#include "voxa/detail/ItkTransforms.h"

#include <itkBSplineSmoothingOnUpdateDisplacementFieldTransform.h>
#include <itkBSplineTransform.h>
#include <itkCenteredAffineTransform.h>
#include <itkCenteredEuler3DTransform.h>
#include <itkCenteredRigid2DTransform.h>
#include <itkCenteredSimilarity2DTransform.h>
#include <itkComposeScaleSkewVersor3DTransform.h>
#include <itkCompositeTransform.h>
#include <itkDisplacementFieldTransform.h>
#include <itkEuler2DTransform.h>
#include <itkFixedCenterOfRotationAffineTransform.h>
#include <itkGaussianSmoothingOnUpdateDisplacementFieldTransform.h>
#include <itkIdentityTransform.h>
#include <itkQuaternionRigidTransform.h>
#include <itkScaleLogarithmicTransform.h>
#include <itkScaleSkewVersor3DTransform.h>
#include <itkScaleVersor3DTransform.h>
#include <itkSimilarity3DTransform.h>
#include <itkTranslationTransform.h>
#include <itkVectorLinearInterpolateImageFunction.h>
#include <itkv3Rigid3DTransform.h>

#include <typeinfo>

#include "voxa/detail/Error.h"
#include "voxa/detail/ImageAccess.h"

namespace voxa::detail {
namespace {

/// The object as a Base, if its class is exactly that or one of the others.
template <typename Base, typename... Others, typename Object>
const Base* Exactly(const Object& object) {
  const std::type_info& type = typeid(object);
  return type == typeid(Base) || ((type == typeid(Others)) || ...) ? static_cast<const Base*>(&object)
                                                                   : nullptr;
}

template <typename T, unsigned int N>
const auto* AsMatrixAndOffset(const itk::TransformBaseTemplate<T>& transform) {
  using Base = itk::MatrixOffsetTransformBase<T, N, N>;
  const Base* general =
      Exactly<Base, itk::AffineTransform<T, N>, itk::CenteredAffineTransform<T, N>,
              itk::ScalableAffineTransform<T, N>, itk::FixedCenterOfRotationAffineTransform<T, N>>(transform);
  if (general != nullptr) {
    return general;
  }
  if constexpr (N == 2) {
    return Exactly<Base, itk::Rigid2DTransform<T>, itk::Euler2DTransform<T>, itk::CenteredRigid2DTransform<T>,
                   itk::Similarity2DTransform<T>, itk::CenteredSimilarity2DTransform<T>>(transform);
  } else {
    return Exactly<Base, itk::Rigid3DTransform<T>, itk::v3::Rigid3DTransform<T>, itk::Euler3DTransform<T>,
                   itk::CenteredEuler3DTransform<T>, itk::QuaternionRigidTransform<T>,
                   itk::VersorTransform<T>, itk::VersorRigid3DTransform<T>, itk::Similarity3DTransform<T>,
                   itk::ScaleVersor3DTransform<T>, itk::ScaleSkewVersor3DTransform<T>,
                   itk::ComposeScaleSkewVersor3DTransform<T>>(transform);
  }
}

template <typename T, unsigned int N>
SecondImage FieldOf(const itk::DisplacementFieldTransform<T, N>& transform) {
  using Field = typename itk::DisplacementFieldTransform<T, N>::DisplacementFieldType;
  const Field* field = transform.GetDisplacementField();
  const auto* interpolator = transform.GetInterpolator();
  if (field == nullptr || interpolator == nullptr ||
      Exactly<itk::VectorLinearInterpolateImageFunction<Field, T>>(*interpolator) == nullptr ||
      interpolator->GetInputImage() != field) {
    throw NotAccelerated("its displacement field is missing, or is not interpolated linearly");
  }
  return LendSecondImage(*field, field->GetBufferedRegion(), "displacement field");
}

/// Stock keeps an image for each component.
template <unsigned int N>
SecondImage CoefficientsOf(const itk::BSplineTransform<double, N, 3>& transform) {
  const auto images = transform.GetCoefficientImages();
  const Grid grid = GridOf(*images[0]);
  const Volume interleaved = AllocateHostVolume({PixelType::Float64, N}, grid.Bounds());
  for (unsigned int component = 0; component < N; ++component) {
    const double* values = images[component]->GetBufferPointer();
    if (values == nullptr || !(ToBox(images[component]->GetBufferedRegion()) == interleaved.box)) {
      throw NotAccelerated("its B-spline coefficients have not been set");
    }
    for (std::int64_t pixel = 0; pixel < interleaved.box.Pixels(); ++pixel) {
      reinterpret_cast<double*>(interleaved.host)[pixel * N + component] = values[pixel];
    }
  }
  return {grid, {interleaved, nullptr}};
}

template <typename T, unsigned int N>
void Append(const itk::TransformBaseTemplate<T>& transform,
            Mapping& mapping) { // NOLINT(misc-no-recursion): composites nest.
  Affine affine;
  if (const auto* matrix = AsMatrixAndOffset<T, N>(transform)) {
    mapping.Add({ToMatrix(matrix->GetMatrix()), {}, PerAxis<double>(matrix->GetOffset())});
  } else if (const auto* translation = Exactly<itk::TranslationTransform<T, N>>(transform)) {
    affine.offset = PerAxis<double>(translation->GetOffset());
    mapping.Add(affine);
  } else if (const auto* scale =
                 Exactly<itk::ScaleTransform<T, N>, itk::ScaleLogarithmicTransform<T, N>>(transform)) {
    for (unsigned int axis = 0; axis < N; ++axis) {
      affine.matrix[axis][axis] = scale->GetScale()[axis];
      affine.centre[axis] = affine.offset[axis] = scale->GetCenter()[axis];
    }
    mapping.Add(affine);
  } else if (const auto* field =
                 Exactly<itk::DisplacementFieldTransform<T, N>,
                         itk::GaussianSmoothingOnUpdateDisplacementFieldTransform<T, N>,
                         itk::BSplineSmoothingOnUpdateDisplacementFieldTransform<T, N>>(transform)) {
    mapping.Add(Move::Kind::Field, FieldOf(*field));
  } else if (const auto* spline =
                 Exactly<itk::BSplineTransform<double, N, 3>>(static_cast<const itk::Object&>(transform))) {
    mapping.Add(Move::Kind::Spline, CoefficientsOf(*spline));
  } else if (const auto* composite = Exactly<itk::CompositeTransform<T, N>>(transform)) {
    for (auto left = composite->GetNumberOfTransforms(); left > 0; --left) {
      Append<T, N>(*composite->GetNthTransformConstPointer(left - 1), mapping);
    }
  } else if (Exactly<itk::IdentityTransform<T, N>>(transform) == nullptr) {
    throw NotAccelerated(std::string("its transform (") + transform.GetNameOfClass() +
                         ") is a subclass, or of a kind that is not accelerated");
  }
}

template <typename T>
Mapping Read(const itk::TransformBaseTemplate<T>& transform) {
  Mapping mapping;
  mapping.dimension = static_cast<int>(transform.GetInputSpaceDimension());
  mapping.dimension == 2 ? Append<T, 2>(transform, mapping) : Append<T, 3>(transform, mapping);
  return mapping;
}

} // namespace

Mapping ReadTransform(const itk::TransformBaseTemplate<double>& transform) {
  return Read(transform);
}

Mapping ReadTransform(const itk::TransformBaseTemplate<float>& transform) {
  Mapping mapping = Read(transform);
  for (Move& move : mapping.moves) {
    move.isInFloat = true;
  }
  if (mapping.moves.empty()) {
    mapping.AddRounding();
  }
  return mapping;
}

} // namespace voxa::detail
