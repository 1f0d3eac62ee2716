#include <cstring>
#include <utility>

#include "Backends/CPU/Tiles.h"
#include "Engines/morphology/MaskMorphology.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::detail::cpu {
namespace {

using Word = std::uint64_t;
using Field = MaskMorphology::Field;
constexpr std::int64_t kBits = MaskMorphology::kPixelsOfWord;

/// Eight flags of 0 or 1 become a bit each, the first the lowest.
Word PackFlags(const std::uint8_t* flags) {
  Word bytes = 0;
  std::memcpy(&bytes, flags, sizeof bytes);
  return bytes * 0x0102040810204080 >> 56;
}

/// The other way, except that a flag that is set may have any value.
void UnpackFlags(Word bits, std::uint8_t* flags) {
  const Word bytes = (bits & 0xFF) * 0x0101010101010101 & 0x8040201008040201;
  std::memcpy(flags, &bytes, sizeof bytes);
}

/// The field's bits. Each step takes bands of a slice's rows, which a pass treats as one long row.
class Bits {
public:
  Bits(const Field& field, const Threads& threads)
      : m_Box(field.box),
        m_Pitch(field.Pitch()),
        m_Threads(threads),
        m_Memory(AllocateHostVolume({PixelType::Float64}, {{}, {m_Pitch, field.Rows(), 2}})),
        m_Now(reinterpret_cast<Word*>(m_Memory.host)),
        m_Next(m_Now + m_Pitch * field.Rows()) {}

  /// `fill(row, flags)` gives a flag for each pixel of a row.
  template <typename Fill>
  void Pack(bool inverts, const Fill& fill) {
    ForEachBand(m_Box, [&](const Box& band) {
      std::vector<std::uint8_t> flags(m_Pitch * kBits);
      ForEachRow(band, [&](const Extent& row) {
        fill(row, flags.data());
        Word* const words = m_Now + Place(row);
        for (std::int64_t word = 0; word + 1 < m_Pitch; ++word) {
          words[word] = 0;
          for (int bit = 0; bit < kBits; bit += 8) {
            words[word] |= PackFlags(&flags[word * kBits + bit]) << bit;
          }
        }
        FinishRow(words, inverts, words);
      });
    });
  }

  /// Only `box` of the result is right.
  void Dilate(const RoundShape& shape, bool inverts, const Box& box) {
    const std::vector<MaskMorphology::Level> levels = LevelsOf(shape);
    ForEachBand(Intersect(box, m_Box), [&](const Box& band) {
      const std::int64_t count = band.size[1] * m_Pitch;
      std::vector<Word> soFar(count + 2); // With an empty word at either end.
      std::vector<Word> wider(count + 2);
      for (const MaskMorphology::Level& level : levels) {
        for (std::int64_t i = 1; i <= count; ++i) {
          wider[i] = soFar[i] | soFar[i] << 1 | soFar[i] >> 1 | soFar[i - 1] >> 63 | soFar[i + 1] << 63;
        }
        soFar.swap(wider);
        for (const auto& [y, z] : level) {
          AddRows(band, y, z, &soFar[1]);
        }
      }
      for (std::int64_t first = 0; first < count; first += m_Pitch) {
        FinishRow(&soFar[1 + first], inverts, m_Next + Place(band.start) + first);
      }
    });
    std::swap(m_Now, m_Next);
  }

  /// `take(row, flags)` is given a flag for each pixel of a row of the box.
  template <typename Take>
  void Unpack(const Box& box, const Take& take) const {
    ForEachBand(box, [&](const Box& band) {
      std::vector<std::uint8_t> flags(m_Pitch * kBits);
      ForEachRow(band, [&](const Extent& row) {
        for (std::int64_t word = 0; word + 1 < m_Pitch; ++word) {
          const Word bits = m_Now[Place(row) + word];
          for (int bit = 0; bit < kBits; bit += 8) {
            UnpackFlags(bits >> bit, &flags[word * kBits + bit]);
          }
        }
        take(row, &flags[box.start[0] - m_Box.start[0]]);
      });
    });
  }

private:
  template <typename Work>
  void ForEachBand(const Box& box, const Work& work) const {
    constexpr std::int64_t kWordsOfBand = 1024;
    const std::vector<Box> bands = Split(box, {box.size[0], DivideUp(kWordsOfBand, m_Pitch), 1});
    ParallelFor(m_Threads, static_cast<std::int64_t>(bands.size()),
                [&](std::int64_t band, int /*worker*/) { work(bands[band]); });
  }

  std::int64_t Place(const Extent& row) const {
    return ((row[2] - m_Box.start[2]) * m_Box.size[1] + row[1] - m_Box.start[1]) * m_Pitch;
  }

  /// Adds to each row of the band the one at this offset, if the field has it.
  void AddRows(const Box& band, std::int64_t y, std::int64_t z, Word* to) const {
    const Box moved{{band.start[0], band.start[1] + y, band.start[2] + z}, band.size};
    if (const Box rows = Intersect(moved, m_Box); !rows.IsEmpty()) {
      const Word* from = m_Now + Place(rows.start);
      to += (rows.start[1] - moved.start[1]) * m_Pitch;
      std::transform(from, from + rows.size[1] * m_Pitch, to, to, std::bit_or());
    }
  }

  /// Clears the bits beyond the row's end.
  void FinishRow(const Word* from, bool inverts, Word* to) const {
    const Word flip = inverts ? ~Word{0} : 0;
    std::transform(from, from + m_Pitch - 1, to, [=](Word word) { return word ^ flip; });
    to[m_Pitch - 2] &= ~Word{0} >> ((m_Pitch - 1) * kBits - m_Box.size[0]);
    to[m_Pitch - 1] = 0;
  }

  Box m_Box;
  std::int64_t m_Pitch;
  const Threads& m_Threads;
  Volume m_Memory;
  Word* m_Now;
  Word* m_Next;
};

template <typename Pixel>
void RunAs(const MaskMorphology& morphology, const Task& task, const Threads& threads) {
  const Volume& input = task.inputs[0];
  const Field field = morphology.FieldOf(task);
  const auto foreground = ConvertPixel<Pixel>(morphology.foreground);
  const auto background = ConvertPixel<Pixel>(morphology.background);
  const auto isObject = [isOneLabel = morphology.isOneLabel,
                         key = morphology.isOneLabel ? foreground : Pixel{0}](Pixel pixel) {
    return (pixel == key) == isOneLabel;
  };

  Bits bits(field, threads);
  bits.Pack(morphology.InvertsBefore(0), [&](const Extent& row, std::uint8_t* flags) {
    std::fill_n(flags, field.box.size[0], morphology.marginIsObject);
    if (const Box part = Intersect({row, {field.box.size[0], 1, 1}}, task.bounds); !part.IsEmpty()) {
      const auto* pixels = reinterpret_cast<const Pixel*>(input.At(part.start));
      std::transform(pixels, pixels + part.size[0], flags + (part.start[0] - row[0]), isObject);
    }
  });
  Extent reach = morphology.Reach();
  for (std::size_t number = 0; number < morphology.passes.size(); ++number) {
    const RoundShape& shape = morphology.passes[number].shape;
    std::transform(reach.begin(), reach.end(), shape.radius.begin(), reach.begin(), std::minus());
    bits.Dilate(shape, morphology.InvertsBefore(number + 1), Grow(task.box, reach));
  }
  bits.Unpack(task.box, [&](const Extent& row, const std::uint8_t* flags) {
    const auto* pixels = reinterpret_cast<const Pixel*>(input.At(row));
    std::transform(pixels, pixels + task.box.size[0], flags, reinterpret_cast<Pixel*>(task.output.At(row)),
                   [=](Pixel pixel, std::uint8_t flag) {
                     const Pixel changed = flag != 0 ? foreground : background;
                     return (flag != 0) == isObject(pixel) ? pixel : changed;
                   });
  });
}

} // namespace

void Run(const MaskMorphology& morphology, const Task& task, const Threads& threads) {
  VisitPixelType(task.output.format.type,
                 [&](auto zero) { RunAs<decltype(zero)>(morphology, task, threads); });
}

} // namespace voxa::detail::cpu
