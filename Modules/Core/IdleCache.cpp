#include "Core/IdleCache.h"

#include <algorithm>

#include "Core/System.h"

namespace voxa::detail {
namespace {

constexpr std::size_t kMostEntries = 256; // Keeps the linear searches short.

/// Never destroyed, since static destructors may still free images.
IdleCache* g_Cache = nullptr;

} // namespace

IdleCache& IdleCache::Instance() {
  static const bool created = [] {
    g_Cache = new IdleCache;
    OnFork([] { g_Cache->m_Mutex.lock(); }, [] { g_Cache->m_Mutex.unlock(); });
    return true;
  }();
  static_cast<void>(created);
  return *g_Cache;
}

void IdleCache::Put(Shelf shelf, std::uint64_t bytes, std::unique_ptr<Memory> block) {
  Entries excess;
  const std::lock_guard lock(m_Mutex);
  const bool fits = bytes <= m_Limit + ExemptBytes(shelf);
  (fits ? m_Entries : excess).push_back({shelf, bytes, std::move(block)});
  if (fits) {
    m_Bytes += bytes;
    excess = Trim();
  }
}

std::unique_ptr<Memory> IdleCache::Take(Shelf shelf, std::uint64_t leastBytes, std::uint64_t mostBytes) {
  const std::lock_guard lock(m_Mutex);
  auto best = m_Entries.end();
  for (auto entry = m_Entries.begin(); entry != m_Entries.end(); ++entry) {
    if (entry->shelf == shelf && entry->bytes >= leastBytes && entry->bytes <= mostBytes) {
      best = entry;
      mostBytes = entry->bytes;
    }
  }
  return Remove(best);
}

std::unique_ptr<Memory> IdleCache::Take(Shelf shelf, const std::function<bool(const Memory&)>& suits) {
  const std::lock_guard lock(m_Mutex);
  return Remove(std::find_if(m_Entries.begin(), m_Entries.end(), [&](const Entry& entry) {
    return entry.shelf == shelf && suits(*entry.block);
  }));
}

bool IdleCache::Evict(Shelf shelf) {
  Entries evicted;
  const std::lock_guard lock(m_Mutex);
  const auto oldest = std::find_if(m_Entries.begin(), m_Entries.end(),
                                   [&](const Entry& entry) { return entry.shelf == shelf; });
  if (oldest != m_Entries.end()) {
    Move(oldest, evicted);
  }
  return !evicted.empty();
}

void IdleCache::Clear() {
  Entries all;
  const std::lock_guard lock(m_Mutex);
  all.swap(m_Entries);
  m_Bytes = 0;
}

void IdleCache::Exempt(Shelf shelf, std::uint64_t bytes) {
  const std::lock_guard lock(m_Mutex);
  m_Exempt[shelf] = bytes;
}

void IdleCache::SetLimit(std::uint64_t bytes) {
  Entries excess;
  const std::lock_guard lock(m_Mutex);
  m_Limit = bytes;
  m_IsLimitSet = true;
  excess = Trim();
}

std::uint64_t IdleCache::Bytes(Shelf shelf) const {
  const std::lock_guard lock(m_Mutex);
  std::uint64_t bytes = 0;
  for (const Entry& entry : m_Entries) {
    bytes += entry.shelf == shelf ? entry.bytes : 0;
  }
  return bytes;
}

std::uint64_t IdleCache::Bytes() const {
  const std::lock_guard lock(m_Mutex);
  return m_Bytes;
}

IdleCache::Entries IdleCache::Trim() {
  Entries excess;
  while (m_Entries.size() > kMostEntries) {
    Move(m_Entries.begin(), excess);
  }
  if (m_Bytes <= m_Limit) {
    return excess;
  }
  // From the newest back, each block takes what is left of its shelf's exemption, and then of the limit.
  std::map<Shelf, std::uint64_t> exempt;
  std::uint64_t counted = 0;
  for (auto after = m_Entries.end(); after != m_Entries.begin();) {
    const auto entry = std::prev(after);
    std::uint64_t& left = exempt.try_emplace(entry->shelf, ExemptBytes(entry->shelf)).first->second;
    const std::uint64_t beyond = entry->bytes - std::min(left, entry->bytes);
    left -= entry->bytes - beyond;
    counted += beyond;
    if (beyond > 0 && counted > m_Limit) {
      Move(entry, excess);
    } else {
      after = entry;
    }
  }
  return excess;
}

std::uint64_t IdleCache::ExemptBytes(Shelf shelf) const {
  const auto exempt = m_Exempt.find(shelf);
  return m_IsLimitSet || exempt == m_Exempt.end() ? 0 : exempt->second;
}

std::unique_ptr<Memory> IdleCache::Remove(Entries::iterator entry) {
  if (entry == m_Entries.end()) {
    return nullptr;
  }
  Entries taken;
  Move(entry, taken);
  return std::move(taken.front().block);
}

void IdleCache::Move(Entries::iterator entry, Entries& to) {
  m_Bytes -= entry->bytes;
  to.splice(to.end(), m_Entries, entry);
}

} // namespace voxa::detail
