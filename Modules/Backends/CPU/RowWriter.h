#pragma once

#include "Backends/CPU/Rows.h"
#include "Core/Processor.h"

namespace voxa::detail::cpu {

/// Puts rows of Work into a task's output. A large one is written past the cache, which saves reading what is
/// overwritten; the thread must then call hwy::FlushStream() before another reads it, as ForEachPiece does.
template <typename Work>
class RowWriter {
public:
  RowWriter(const Task& task, std::int64_t width)
      : m_Format(task.output.format),
        m_Rounds(task.rounds),
        m_Streams(task.output.Bytes() >= kLeastStreamedBytes &&
                  width * m_Format.Bytes() >= kLeastStreamedRowBytes &&
                  task.output.host != task.inputs[0].host),
        m_Converted(width * static_cast<std::int64_t>(m_Format.Bytes()), m_Streams ? 1 : 0) {}

  bool Streams() const { return m_Streams; }

  /// A row for each component.
  void Write(const Work* const* rows, std::size_t count, std::byte* pixels) const {
    const std::size_t bytes = count * m_Format.Bytes();
    if (!m_Streams) {
      WriteInCache(rows, count, pixels);
    } else if (m_Format == PixelFormat{*FindPixelType<Work>()}) {
      m_Library.stream(reinterpret_cast<const std::byte*>(rows[0]), bytes, pixels);
    } else {
      WriteInCache(rows, count, m_Converted[0]);
      m_Library.stream(m_Converted[0], bytes, pixels);
    }
  }

  /// For pieces of rows, which are too short to be written past it.
  void WriteInCache(const Work* const* rows, std::size_t count, std::byte* pixels) const {
    m_Rounds ? m_Rows.round(rows[0], count, m_Format.type, pixels)
             : m_Rows.store(rows, count, m_Format, pixels);
  }

private:
  /// A smaller output may still be in the cache when it is next read.
  static constexpr std::size_t kLeastStreamedBytes = std::size_t{32} << 20;
  /// The ends of a row go through the cache anyway, and mixing the two ways is slow.
  static constexpr std::size_t kLeastStreamedRowBytes = 512;

  const RowLibrary& m_Library = CurrentRowLibrary();
  const RowFunctions<Work>& m_Rows = Rows<Work>();
  PixelFormat m_Format;
  bool m_Rounds;
  bool m_Streams;
  RowBuffer<std::byte> m_Converted;
};

} // namespace voxa::detail::cpu
