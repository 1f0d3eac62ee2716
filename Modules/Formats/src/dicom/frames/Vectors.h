#pragma once

#include "Core/Matrices.h"

namespace voxa::detail::formats::dicom {

/// `point + distance * direction`.
inline Triple Moved(const Triple& point, const Triple& direction, double distance) {
  return {point[0] + distance * direction[0], point[1] + distance * direction[1],
          point[2] + distance * direction[2]};
}

inline Triple Difference(const Triple& a, const Triple& b) {
  return Moved(a, b, -1);
}

} // namespace voxa::detail::formats::dicom
