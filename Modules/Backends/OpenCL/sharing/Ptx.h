#pragma once

#include <optional>
#include <string>

namespace voxa::detail::opencl {

/// NVIDIA's binary of an OpenCL program is PTX, which CUDA can load too, except for the registers in which
/// OpenCL's driver describes the grid. This replaces those. It is empty for another binary, or an unknown
/// register.
std::optional<std::string> PtxForCuda(std::string binary);

} // namespace voxa::detail::opencl
