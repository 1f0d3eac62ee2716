#pragma once

#include <array>
#include <cstdint>
#include <tuple>
#include <vector>

#include "Engines/expression/Formula.h"

namespace voxa::detail::cpu {

/// A row of a term's values, or else one value for the whole row.
template <typename Work>
struct Operand {
  const Work* row = nullptr;
  Work constant = 0;
};

template <typename Work>
using Operands = std::array<Operand<Work>, 3>;

/// A term that reads one value and constants. A sequence of these keeps that value in registers.
template <typename Work>
struct UnaryTerm {
  Formula::Kind kind;
  Work second;
  Work third;
  std::uint64_t*
      count; ///< If there is one, the pixels that pass the test are added to it, and the value stays.
};

/// The vector code of formulas. As in RowFunctions, rows are touched up to the next whole vector. Integers
/// have only `apply`.
template <typename Work>
struct FormulaSteps {
  /// `out` may be an operand's row.
  void (*apply)(Formula::Kind kind, const Operands<Work>& operands, std::size_t count, Work* out);

  /// Applies each term to the result of the one before. `out` may be `in`.
  void (*applyInTurn)(const std::vector<UnaryTerm<Work>>& terms, const Work* in, std::size_t count,
                      Work* out);

  /// Each pair has the pixels before and after a run of `pixels`: one along x, and a row along y and z.
  /// Exactly `count` of each row are read.
  void (*squareGradients)(PixelType type, const std::byte* pixels,
                          const std::array<const std::byte*, 6>& pairs, const std::array<Work, 3>& scales,
                          std::size_t count, Work* out);

  /// In an order that does not depend on the instruction set.
  Work (*sum)(const Work* row, std::size_t count);
};

using FormulaFunctions = std::tuple<FormulaSteps<float>, FormulaSteps<double>, FormulaSteps<std::int32_t>,
                                    FormulaSteps<std::uint32_t>, FormulaSteps<std::uint8_t>,
                                    FormulaSteps<std::int16_t>, FormulaSteps<std::uint16_t>>;

/// As compiled for the instruction set at hand.
const FormulaFunctions& FormulaRows();

} // namespace voxa::detail::cpu
