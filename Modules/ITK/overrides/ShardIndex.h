#pragma once

namespace voxa::detail {

struct IndexEntry {
  const char* stock; ///< The class, as typeid names it.
  const char* shard;
};

/// Which shard overrides each class, in the order of their names. WriteIndex.cpp defines it.
struct ShardIndex {
  const IndexEntry* begin;
  const IndexEntry* end;
};

extern const ShardIndex kShardIndex;

} // namespace voxa::detail
