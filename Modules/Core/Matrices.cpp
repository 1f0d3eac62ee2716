#include "Core/Matrices.h"

#include <cmath>

namespace voxa::detail {
namespace {

Triple Divided(const Triple& vector, double divisor) {
  return {vector[0] / divisor, vector[1] / divisor, vector[2] / divisor};
}

} // namespace

double Dot(const Triple& a, const Triple& b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

Triple Cross(const Triple& a, const Triple& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

double Length(const Triple& vector) {
  return std::sqrt(Dot(vector, vector));
}

Triple Normalised(const Triple& vector) {
  return Length(vector) == 0 ? Triple{} : Divided(vector, Length(vector));
}

Matrix Transposed(const Matrix& matrix) {
  const auto column = [&](int i) { return Triple{matrix[0][i], matrix[1][i], matrix[2][i]}; };
  return {column(0), column(1), column(2)};
}

double Determinant(const Matrix& matrix) {
  return Dot(matrix[0], Cross(matrix[1], matrix[2]));
}

Matrix Inverse(const Matrix& matrix) {
  const auto column = [&](int i) {
    return Divided(Cross(matrix[(i + 1) % 3], matrix[(i + 2) % 3]), Determinant(matrix));
  };
  return Transposed({column(0), column(1), column(2)});
}

Triple Product(const Matrix& matrix, const Triple& vector) {
  return {Dot(matrix[0], vector), Dot(matrix[1], vector), Dot(matrix[2], vector)};
}

Matrix Product(const Matrix& left, const Matrix& right) {
  const Matrix columns = Transposed(right);
  return {Product(columns, left[0]), Product(columns, left[1]), Product(columns, left[2])};
}

bool AreClose(const Matrix& a, const Matrix& b, double tolerance) {
  for (int cell = 0; cell < 9; ++cell) {
    if (!(std::abs(a[cell / 3][cell % 3] - b[cell / 3][cell % 3]) <= tolerance)) {
      return false;
    }
  }
  return true;
}

} // namespace voxa::detail
