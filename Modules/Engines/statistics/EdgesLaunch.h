#pragma once

#include "Backends/OpenCL/launches/LaunchParts.h"
#include "Engines/statistics/EdgeTable.h"

namespace voxa::detail::opencl {

/// Adds the two arguments that edges.cl needs.
template <typename Work>
void AddEdges(Launch& launch, const std::vector<double>& edges) {
  constexpr PixelType kType = *FindPixelType<Work>();
  const EdgeTable<Work> table(edges);
  launch.arguments.push_back(Fields()
                                 .Add(kType, {table.origin, table.scale})
                                 .Add(PixelType::Int32, {static_cast<double>(edges.size() + 1)})
                                 .AsValue());
  launch.arguments.push_back(Fields().Add(kType, {table.floors.begin(), table.floors.end()}).AsTable());
}

} // namespace voxa::detail::opencl
