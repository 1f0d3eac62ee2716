#pragma once

#include <itkTransformBase.h>

#include "voxa/detail/filters/Resampling.h"

namespace voxa::detail {

/// The transform as plain data, which may point into its fields. Throws NotAccelerated for any class but the
/// stock ones that Voxa knows, since a subclass may map points in its own way.
Mapping ReadTransform(const itk::TransformBaseTemplate<double>& transform);
Mapping ReadTransform(const itk::TransformBaseTemplate<float>& transform);

} // namespace voxa::detail
