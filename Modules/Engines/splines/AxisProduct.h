#pragma once

#include <memory>
#include <vector>

#include "Engines/Holder.h"

namespace voxa::detail {

/// A matrix whose entries that are not 0 lie within `width` columns of each row. Rows and columns are
/// numbered as pixels are.
struct BandMatrix {
  std::int64_t start = 0; ///< The number of the first row.
  std::int64_t width = 1;
  // NOLINTBEGIN(readability-redundant-member-init): lets a braced list leave them out.
  std::vector<std::int64_t> firsts{}; ///< Each row's first column. They never decrease.
  std::vector<double> weights{};      ///< `width` for each row.
  // NOLINTEND(readability-redundant-member-init)

  std::int64_t Rows() const { return static_cast<std::int64_t>(firsts.size()); }
  std::int64_t First(std::int64_t row) const { return firsts[row - start]; }
  const double* Row(std::int64_t row) const { return &weights[(row - start) * width]; }
};

/// Multiplies each line of a real image along one axis by a matrix, component by component, in the image's
/// own type. A pixel whose weight is 0 does not count.
struct AxisProduct {
  int axis = 0;
  std::shared_ptr<const BandMatrix> matrix;
};

EngineFacts FactsOf(const AxisProduct& product);

namespace cpu {
void Run(const AxisProduct& product, const Task& task, const Threads& threads);
} // namespace cpu

namespace opencl {
Launch MakeLaunch(const AxisProduct& product, const Task& task, const Limits& limits);
} // namespace opencl
} // namespace voxa::detail
