#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "voxa/detail/Volume.h"

namespace voxa::detail {

/// All the memory that waits for reuse, of every kind, under one limit. The longest idle goes first.
class IdleCache {
public:
  /// Blocks on one shelf are interchangeable. Any address that outlives them can name a shelf.
  using Shelf = const void*;

  static IdleCache& Instance();

  void Put(Shelf shelf, std::uint64_t bytes, std::unique_ptr<Memory> block);

  /// The smallest block on the shelf within these sizes, or null.
  std::unique_ptr<Memory> Take(Shelf shelf, std::uint64_t leastBytes, std::uint64_t mostBytes);

  /// A block on the shelf that `suits`, or null.
  std::unique_ptr<Memory> Take(Shelf shelf, const std::function<bool(const Memory&)>& suits);

  /// Frees the shelf's oldest block, and says whether there was one.
  bool Evict(Shelf shelf);

  /// So much on this shelf does not count against the limit, unless the application has set one.
  void Exempt(Shelf shelf, std::uint64_t bytes);

  void Clear();
  void SetLimit(std::uint64_t bytes);
  std::uint64_t Bytes(Shelf shelf) const;
  std::uint64_t Bytes() const;

private:
  struct Entry {
    Shelf shelf;
    std::uint64_t bytes;
    std::unique_ptr<Memory> block;
  };
  using Entries = std::list<Entry>;

  /// Takes out what exceeds the limit, for the caller to free once it has let go of the lock.
  Entries Trim();
  std::uint64_t ExemptBytes(Shelf shelf) const;
  std::unique_ptr<Memory> Remove(Entries::iterator entry);
  void Move(Entries::iterator entry, Entries& to);

  mutable std::mutex m_Mutex;
  Entries m_Entries;
  std::map<Shelf, std::uint64_t> m_Exempt;
  bool m_IsLimitSet = false;
  std::uint64_t m_Bytes = 0;
  std::uint64_t m_Limit = std::uint64_t{1} << 30;
};

} // namespace voxa::detail
