#include "Shards.h"

namespace voxa {

void RegisterOverrides() {
  std::vector<detail::Override> list;
  for (const detail::Shard& shard : detail::AllShards()) {
    shard.append(list);
  }
  detail::Register(list);
}

} // namespace voxa
