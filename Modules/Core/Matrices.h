#pragma once

#include "voxa/detail/Geometry.h"

/// Linear algebra in three dimensions.
namespace voxa::detail {

double Dot(const Triple& a, const Triple& b);
Triple Cross(const Triple& a, const Triple& b);
double Length(const Triple& vector);

/// Of length 1. Zero stays zero.
Triple Normalised(const Triple& vector);

Matrix Transposed(const Matrix& matrix);
double Determinant(const Matrix& matrix);
Matrix Inverse(const Matrix& matrix);

Triple Product(const Matrix& matrix, const Triple& vector);
Matrix Product(const Matrix& left, const Matrix& right);

/// Whether no two entries are further apart than this.
bool AreClose(const Matrix& a, const Matrix& b, double tolerance);

} // namespace voxa::detail
