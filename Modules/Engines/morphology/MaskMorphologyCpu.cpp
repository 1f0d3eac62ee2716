#include <utility>

#include "Backends/CPU/Tiles.h"
#include "Engines/morphology/MaskMorphology.h"
#include "Engines/morphology/MaskRows.h"
#include "voxa/detail/HostMemory.h"

namespace voxa::detail::cpu {
namespace {

using Word = std::uint64_t;
constexpr std::int64_t kBits = MaskMorphology::kPixelsOfWord;

/// The field's bits. Each step takes bands of a slice's rows, which it treats as one long row. Empty bits
/// keep the rows apart, and empty rows the slices.
class Bits {
public:
  /// No pass reaches further than `radius`.
  Bits(const Box& box, const Extent& radius, const Threads& threads)
      : m_Box(box),
        m_Pitch(DivideUp(box.size[0] + radius[0], kBits)),
        m_Gap(std::min(radius[1], box.size[1]) * m_Pitch),
        m_SliceWords(box.size[1] * m_Pitch + m_Gap),
        m_Threads(threads),
        m_Memory(
            AllocateHostVolume({PixelType::Float64}, {{}, {m_Gap + 2 * box.size[2] * m_SliceWords, 1, 1}})),
        m_Now(reinterpret_cast<Word*>(m_Memory.host) + m_Gap),
        m_Next(m_Now + box.size[2] * m_SliceWords) {
    for (std::int64_t slice = 0; slice <= 2 * box.size[2]; ++slice) {
      std::fill_n(m_Now + slice * m_SliceWords - m_Gap, m_Gap, 0);
    }
    for (std::int64_t word = 0; word < BandRows() * m_Pitch; ++word) {
      const std::int64_t pixels = std::clamp<std::int64_t>(box.size[0] - word % m_Pitch * kBits, 0, kBits);
      m_Inside.push_back(pixels == 0 ? 0 : ~Word{0} >> (kBits - pixels));
    }
  }

  /// `fill(row, flags)` gives a flag for each pixel of a row.
  template <typename Fill>
  void Pack(bool inverts, const Fill& fill) {
    ForEachBand(m_Box, [&](const Box& band) {
      std::vector<std::uint8_t> flags(WordsOf(band) * kBits);
      ForEachRow(band,
                 [&](const Extent& row) { fill(row, &flags[(row[1] - band.start[1]) * m_Pitch * kBits]); });
      Word* const words = m_Now + Place(band.start);
      m_Rows.pack(flags.data(), WordsOf(band), words);
      Finish(words, WordsOf(band), inverts, words);
    });
  }

  /// Only `box` of the result is right.
  void Dilate(const RoundShape& shape, bool inverts, const Box& box) {
    const std::vector<MaskMorphology::Level> levels = LevelsOf(shape);
    ForEachBand(Intersect(box, m_Box), [&](const Box& band) {
      const std::int64_t count = WordsOf(band);
      std::vector<Word> soFar(count + 2); // With an empty word at either end.
      std::vector<Word> wider(count + 2);
      std::vector<const Word*> taps;
      for (const MaskMorphology::Level& level : levels) {
        taps.clear();
        for (const auto& [y, z] : level) {
          const std::int64_t slice = band.start[2] + z;
          if (std::abs(y) < m_Box.size[1] && slice >= m_Box.start[2] && slice < m_Box.End(2)) {
            taps.push_back(m_Now + Place({0, band.start[1] + y, slice}));
          }
        }
        m_Rows.widenAndAdd(&soFar[1], taps.data(), taps.size(), count, &wider[1]);
        soFar.swap(wider);
      }
      Finish(&soFar[1], count, inverts, m_Next + Place(band.start));
    });
    std::swap(m_Now, m_Next);
  }

  /// `take(row, flags)` is given a flag for each pixel of a row of the box.
  template <typename Take>
  void Unpack(const Box& box, const Take& take) const {
    ForEachBand(box, [&](const Box& band) {
      std::vector<std::uint8_t> flags(WordsOf(band) * kBits);
      m_Rows.unpack(m_Now + Place(band.start), WordsOf(band), flags.data());
      ForEachRow(band, [&](const Extent& row) {
        take(row, &flags[(row[1] - band.start[1]) * m_Pitch * kBits + box.start[0] - m_Box.start[0]]);
      });
    });
  }

private:
  std::int64_t BandRows() const {
    constexpr std::int64_t kWordsOfBand = 512;
    return std::min(DivideUp(kWordsOfBand, m_Pitch), m_Box.size[1]);
  }

  std::int64_t WordsOf(const Box& band) const { return band.size[1] * m_Pitch; }

  template <typename Work>
  void ForEachBand(const Box& box, const Work& work) const {
    ForEachBox(Split(box, {box.size[0], BandRows(), 1}), m_Threads, work);
  }

  std::int64_t Place(const Extent& row) const {
    return (row[2] - m_Box.start[2]) * m_SliceWords + (row[1] - m_Box.start[1]) * m_Pitch;
  }

  /// Clears the bits beyond the end of each row of a band.
  void Finish(const Word* from, std::int64_t count, bool inverts, Word* to) const {
    const Word flip = inverts ? ~Word{0} : 0;
    std::transform(from, from + count, m_Inside.begin(), to,
                   [=](Word word, Word inside) { return (word ^ flip) & inside; });
  }

  const MaskFunctions& m_Rows = MaskRows();
  Box m_Box;
  std::int64_t m_Pitch;
  std::int64_t m_Gap;        ///< The empty words before each slice, and after the last.
  std::int64_t m_SliceWords; ///< With one gap.
  const Threads& m_Threads;
  Volume m_Memory;
  Word* m_Now;
  Word* m_Next;
  std::vector<Word> m_Inside; ///< The bits of a band that are pixels.
};

template <typename Pixel>
void RunAs(const MaskMorphology& morphology, const Task& task, const Threads& threads) {
  const Volume& input = task.inputs[0];
  const Box field = morphology.FieldOf(task);
  const auto foreground = ConvertPixel<Pixel>(morphology.foreground);
  const auto background = ConvertPixel<Pixel>(morphology.background);
  const auto isObject = [isOneLabel = morphology.isOneLabel,
                         key = morphology.isOneLabel ? foreground : Pixel{0}](Pixel pixel) {
    return (pixel == key) == isOneLabel;
  };

  Extent radius{};
  for (const MaskMorphology::Pass& pass : morphology.passes) {
    std::transform(radius.begin(), radius.end(), pass.shape.radius.begin(), radius.begin(),
                   [](std::int64_t a, std::int64_t b) { return std::max(a, b); });
  }
  Bits bits(field, radius, threads);
  bits.Pack(morphology.InvertsBefore(0), [&](const Extent& row, std::uint8_t* flags) {
    std::fill_n(flags, field.size[0], morphology.marginIsObject);
    if (const Box part = Intersect({row, {field.size[0], 1, 1}}, task.bounds); !part.IsEmpty()) {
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
