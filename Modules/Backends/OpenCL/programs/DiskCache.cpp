#include "Backends/OpenCL/programs/DiskCache.h"

#include <algorithm>
#include <atomic>
#include <tuple>
#include <utility>
#include <vector>

#include "Backends/OpenCL/programs/Files.h"
#include "Core/Environment.h"
#include "Core/System.h"

namespace voxa::detail::opencl {
namespace fs = std::filesystem;
namespace {

/// FNV-1a. An entry holds its whole key, so a collision is only a miss.
std::string Hash(const std::string& bytes) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char byte : bytes) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  }
  return std::to_string(hash);
}

/// Its number rises whenever entries change their meaning. Releases that share a folder then never read each
/// other's, and those of an earlier one are trimmed away in time.
std::string FileName(const std::string& key) {
  return Hash("format 2\n" + key);
}

/// A folder of our own, so that trimming cannot touch anyone else's files.
fs::path DefaultDirectory() {
  if (const auto chosen = GetEnvironment("VOXA_CACHE_DIR")) {
    return fs::path(*chosen) / "voxa-opencl";
  }
  const fs::path usual = UserCacheDirectory();
  return usual.empty() ? usual : usual / "voxa-opencl";
}

} // namespace

DiskCache::DiskCache() : DiskCache(DefaultDirectory(), std::uint64_t{256} << 20) {}

DiskCache::DiskCache(fs::path directory, std::uint64_t limitBytes)
    : m_Directory(std::move(directory)), m_LimitBytes(limitBytes) {}

/// Binaries are code, so a directory that others could write to is not used.
bool DiskCache::IsUsable() const {
  return !m_Directory.empty() && MakePrivateDirectory(m_Directory);
}

std::optional<Record> DiskCache::Load(const std::string& key) const {
  const fs::path path = m_Directory / FileName(key);
  std::error_code ignored;
  Record entry =
      fs::exists(path, ignored) && IsUsable() ? ParseRecord(ReadFile(path)).value_or(Record{}) : Record{};
  if (entry["key"] != key || entry["checksum"] != Hash(entry["value"])) {
    return std::nullopt;
  }
  fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
  return ParseRecord(entry["value"]);
}

void DiskCache::Store(const std::string& key, const Record& record) const {
  if (!IsUsable()) {
    return;
  }
  static std::atomic<std::uint64_t> serial{0};
  const fs::path partial = m_Directory / (std::to_string(ProcessId()) + "-" + std::to_string(++serial));
  const std::string value = Serialize(record);
  std::error_code ignored;
  if (WriteFile(partial, Serialize({{"key", key}, {"checksum", Hash(value)}, {"value", value}}))) {
    fs::rename(partial, m_Directory / FileName(key), ignored);
  }
  fs::remove(partial, ignored);
  Trim();
}

void DiskCache::Clear() const {
  if (IsUsable()) {
    DiskCache(m_Directory, 0).Trim();
  }
}

/// Removes the files that were used longest ago.
void DiskCache::Trim() const {
  std::vector<std::tuple<fs::file_time_type, std::uint64_t, fs::path>> files;
  std::error_code error;
  for (fs::directory_iterator file(m_Directory, error); !error && file != fs::end(file);
       file.increment(error)) {
    std::error_code gone;
    const std::uint64_t bytes = file->file_size(gone);
    if (!gone) {
      files.emplace_back(file->last_write_time(gone), bytes, file->path());
    }
  }
  std::sort(files.rbegin(), files.rend());
  std::uint64_t total = 0;
  for (const auto& [used, bytes, path] : files) {
    total += bytes;
    if (total > m_LimitBytes) {
      fs::remove(path, error);
    }
  }
}

} // namespace voxa::detail::opencl
