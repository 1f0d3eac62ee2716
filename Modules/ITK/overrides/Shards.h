#pragma once

#include <vector>

#include "voxa/Factory.h"

namespace voxa::detail {

/// One family of overrides for one input type. The build compiles each by itself.
struct Shard {
  using Append = void (*)(std::vector<Override>& list);

  const char* name; ///< Of its function, and of its library if it has one.
  Append append;
};

/// CMakeLists.txt writes this function.
std::vector<Shard> AllShards();

} // namespace voxa::detail
