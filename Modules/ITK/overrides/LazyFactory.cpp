// The factory that the plug-in hands to ITK. It links ITK alone, and loads a shard, and with it Voxa, only
// when the program asks for a class in it.

#include <cxxabi.h>
#include <dlfcn.h>
#include <itkVersion.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "ShardIndex.h"
#include "Shards.h"

namespace voxa::detail {
namespace {

/// The first entry that is not before this name.
const IndexEntry* FindFrom(const char* name) {
  return std::lower_bound(
      kShardIndex.begin, kShardIndex.end, name,
      [](const IndexEntry& entry, const char* sought) { return std::strcmp(entry.stock, sought) < 0; });
}

/// Whether the index has the same template with other arguments. In the name, each of its scopes follows its
/// length, and an I begins its arguments.
bool HasOtherTypesOf(const char* name) {
  char* end = const_cast<char*>(name) + 1;
  while (*name == 'N' && *end >= '1' && *end <= '9') {
    const std::size_t length = std::strtoul(end, &end, 10);
    end += strnlen(end, length);
  }
  const std::string head(name, end - name + (*name == 'N' && *end == 'I' ? 1 : 0));
  const IndexEntry* entry = FindFrom(head.c_str());
  return head.back() == 'I' && entry != kShardIndex.end &&
         std::strncmp(entry->stock, head.c_str(), head.size()) == 0;
}

/// What the process has asked for. It is never destroyed, since ITK makes objects until the very end.
class Requests {
public:
  using Create = itk::LightObject::Pointer (*)();

  static Requests& Instance() {
    static Requests& requests = *new Requests;
    return requests;
  }

  /// Null if the shard cannot be loaded.
  Create Find(const IndexEntry& entry) {
    const std::lock_guard lock(m_Mutex);
    if (m_Shards.insert(entry.shard).second) {
      Load(entry.shard);
    }
    return m_Creators[entry.stock];
  }

  void NoteMiss(const char* name) {
    if (m_Logs && *name != '\0' && HasOtherTypesOf(name)) {
      const std::lock_guard lock(m_Mutex);
      m_Misses.insert(name);
    }
  }

private:
  Requests() {
    const char* setting = std::getenv("VOXA_LOG");
    m_Logs = setting != nullptr && *setting != '\0' && std::strcmp(setting, "0") != 0;
    if (m_Logs) {
      std::atexit([] { Instance().PrintSummary(); });
    }
  }

  void Load(const std::string& shard) {
    void* library = dlopen(("lib" + shard + ".so").c_str(), RTLD_LAZY);
    void* append = library != nullptr ? dlsym(library, shard.c_str()) : nullptr;
    if (append == nullptr) {
      std::fprintf(stderr, "voxa: a part of the plug-in is not used: %s\n", dlerror());
      return;
    }
    std::vector<Override> list;
    reinterpret_cast<Shard::Append>(append)(list);
    for (const Override& entry : list) {
      m_Creators.emplace(entry.stock.name(), entry.create);
    }
  }

  void PrintSummary() {
    const std::lock_guard lock(m_Mutex);
    if (m_Shards.empty()) {
      std::fputs("voxa: the program asked for no class that the plug-in has\n", stderr);
    }
    if (!m_Misses.empty()) {
      std::fputs("voxa: the plug-in has these in other types only:\n", stderr);
    }
    for (const std::string& name : m_Misses) {
      const std::unique_ptr<char, void (*)(void*)> readable(
          abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
      std::fprintf(stderr, "  %s\n", readable ? readable.get() : name.c_str());
    }
  }

  bool m_Logs = false;
  std::recursive_mutex m_Mutex; ///< A library may make objects as it loads.
  std::set<std::string> m_Shards;
  std::map<std::string, Create> m_Creators;
  std::set<std::string> m_Misses;
};

class LazyFactory final : public itk::ObjectFactoryBase {
public:
  const char* GetNameOfClass() const override { return kFactoryName; }
  const char* GetITKSourceVersion() const override { return ITK_SOURCE_VERSION; }
  const char* GetDescription() const override { return "Voxa's plug-in"; }

protected:
  itk::LightObject::Pointer CreateObject(const char* name) override {
    const IndexEntry* entry = FindFrom(name);
    if (entry == kShardIndex.end || std::strcmp(entry->stock, name) != 0) {
      m_Requests.NoteMiss(name);
      return nullptr;
    }
    const Requests::Create create = m_Requests.Find(*entry);
    return create != nullptr ? create() : nullptr;
  }

private:
  Requests& m_Requests = Requests::Instance();
};

} // namespace
} // namespace voxa::detail

/// The caller owns one reference to it.
extern "C" itk::ObjectFactoryBase* VoxaMakeFactory() {
  return new voxa::detail::LazyFactory;
}
