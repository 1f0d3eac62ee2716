// Writes the source of the plug-in's index to the file that its argument names.

#include <fstream>
#include <map>
#include <string>

#include "Shards.h"

int main(int argc, char** argv) {
  std::map<std::string, std::string> shardOfClass;
  for (const voxa::detail::Shard& shard : voxa::detail::AllShards()) {
    std::vector<voxa::detail::Override> list;
    shard.append(list);
    for (const voxa::detail::Override& entry : list) {
      shardOfClass.emplace(entry.stock.name(), shard.name);
    }
  }
  std::ofstream file(argc == 2 ? argv[1] : "");
  file << "#include \"ShardIndex.h\"\nstatic const voxa::detail::IndexEntry kEntries[] = {\n";
  for (const auto& [name, shard] : shardOfClass) {
    file << "{\"" << name << "\", \"" << shard << "\"},\n";
  }
  file << "};\nconst voxa::detail::ShardIndex voxa::detail::kShardIndex = {kEntries, kEntries + "
       << shardOfClass.size() << "};\n";
  return file.flush() ? 0 : 1;
}
