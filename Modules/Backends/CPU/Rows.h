#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <tuple>
#include <vector>

#include "voxa/detail/Box.h"
#include "voxa/detail/PixelType.h"

namespace voxa::detail::cpu {

/// The widest vector that the row functions use.
inline constexpr std::size_t kVectorBytes = 64;
inline constexpr std::size_t kCacheLineBytes = 64;

/// The vector code that engines share: arithmetic on rows of `Work`, which is float or double. Rows
/// of integers can only be loaded, with no scale, and stored.
///
/// Image memory is touched for exactly `count` pixels. Rows of Work are touched up to the next whole vector,
/// so that every pixel goes through the same instructions; RowBuffer leaves that room.
template <typename Work>
struct RowFunctions {
  void (*load)(const std::byte* pixels, PixelType type, std::size_t count, Work scale, Work* row);
  /// Interleaves one row for each component of the format.
  void (*store)(const Work* const* rows, std::size_t count, PixelFormat format, std::byte* pixels);
  /// Stores a row as a task that rounds does, in an integer type of at most 16 bits.
  void (*round)(const Work* row, std::size_t count, PixelType type, std::byte* pixels);
  /// Turns columns into rows. Both counts are rounded up to a multiple of 4.
  void (*transpose)(const Work* from, std::size_t fromPitch, std::size_t rows, std::size_t columns, Work* to,
                    std::size_t toPitch);
  /// Replaces each value with what a pixel of `type` would hold.
  void (*convert)(Work* row, std::size_t count, PixelType type);
  /// Adds the rows in order, each times its weight unless `weights` is null. `out` may be one of the rows.
  void (*sum)(const Work* const* rows, const Work* weights, std::size_t taps, std::size_t count, Work* out);
  /// A finite value stays finite.
  void (*divide)(Work* row, const Work* divisors, std::size_t count);
  /// The Euclidean norm; with `rescale`, float squares neither overflow nor underflow.
  void (*norm)(const Work* const* rows, std::size_t parts, bool rescale, std::size_t count, Work* out);
};

/// The row functions as compiled for one instruction set.
struct RowLibrary {
  const char* instructionSet;
  std::tuple<RowFunctions<float>, RowFunctions<double>, RowFunctions<std::int32_t>,
             RowFunctions<std::uint32_t>, RowFunctions<std::uint8_t>, RowFunctions<std::int16_t>,
             RowFunctions<std::uint16_t>>
      byType;
  /// Copies past the cache. The thread must call hwy::FlushStream() before another reads the copy.
  void (*stream)(const std::byte* from, std::size_t bytes, std::byte* to);
};

const RowLibrary& CurrentRowLibrary();

template <typename Work>
const RowFunctions<Work>& Rows() {
  return std::get<RowFunctions<Work>>(CurrentRowLibrary().byType);
}

/// Zeroed, vector-aligned rows, each with a vector to spare.
template <typename Work>
class RowBuffer {
public:
  RowBuffer(std::int64_t width, std::int64_t rows)
      // An odd number of cache lines a row spreads the rows over the cache's sets.
      : m_Pitch(((DivideUp(width, kLanes) + 1) | 1) * kLanes),
        m_Values(rows > 0 ? m_Pitch * rows + kLanes : 0) {
    void* first = m_Values.data();
    std::size_t space = m_Values.size() * sizeof(Work);
    m_First = static_cast<Work*>(std::align(kVectorBytes, sizeof(Work), first, space));
  }
  RowBuffer(const RowBuffer&) = delete;
  RowBuffer& operator=(const RowBuffer&) = delete;

  std::int64_t Pitch() const { return m_Pitch; }
  Work* operator[](std::int64_t row) const { return m_First + row * m_Pitch; }

private:
  static constexpr std::int64_t kLanes = kVectorBytes / sizeof(Work);

  std::int64_t m_Pitch;
  std::vector<Work> m_Values;
  Work* m_First = nullptr;
};

} // namespace voxa::detail::cpu
