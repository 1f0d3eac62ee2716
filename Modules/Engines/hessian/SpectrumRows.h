#pragma once

#include <tuple>

#include "Engines/hessian/Spectrum.h"

namespace voxa::detail::cpu {

/// Replaces the first rows of a matrix's entries with the result. The row after the entries has the measure
/// to exceed, if the engine has a floor. As in RowFunctions, rows are touched up to the next whole vector.
template <typename Work>
using SpectrumFunction = void (*)(const Spectrum& spectrum, Work* rows, std::size_t pitch, std::size_t count);

/// As compiled for the instruction set at hand.
const std::tuple<SpectrumFunction<float>, SpectrumFunction<double>>& SpectrumRows();

} // namespace voxa::detail::cpu
