#include "dicom/pixels/Values.h"

#include <cmath>
#include <limits>

#include "voxa/detail/Error.h"

namespace voxa::detail::formats::dicom {
namespace {

struct Range {
  double least = 0;
  double greatest = 0;

  bool Holds(const Range& other) const { return least <= other.least && other.greatest <= greatest; }
};

Range RangeOfType(SampleType type) {
  return VisitSampleType(type, [](auto zero) {
    using Limits = std::numeric_limits<decltype(zero)>;
    return Range{static_cast<double>(Limits::lowest()), static_cast<double>(Limits::max())};
  });
}

/// The values that a frame of integers could have, and the bits of the narrowest type to give them.
std::pair<Range, int> PossibleValues(const Frame& frame) {
  const Encoding& encoding = frame.instance->encoding;
  const std::vector<LookupTable>& palette = encoding.palette;
  if (frame.rescale.table != nullptr || frame.instance->Components() != encoding.samples) {
    const bool fitsBytes = palette.empty()
                               ? frame.rescale.table->fitsBytes
                               : palette[0].fitsBytes && palette[1].fitsBytes && palette[2].fitsBytes;
    return {{0, fitsBytes ? 255.0 : 65535.0}, 8};
  }
  const double count = std::ldexp(1, encoding.bitsStored);
  const double lowest = encoding.isSigned ? -count / 2 : 0;
  const double first = lowest * frame.rescale.slope + frame.rescale.intercept;
  const double last = (lowest + count - 1) * frame.rescale.slope + frame.rescale.intercept;
  return {{std::min(first, last), std::max(first, last)}, encoding.bitsAllocated};
}

/// `count` samples that lie side by side, from the one with this index.
template <typename Word>
void ReadRun(const StoredFrame& stored, std::int64_t first, std::int64_t count, double* values) {
  const std::string_view bytes = std::string_view(stored.bytes).substr(first * sizeof(Word));
  if constexpr (std::is_floating_point_v<Word>) {
    for (std::int64_t i = 0; i < count; ++i) {
      values[i] = Load<Word>(bytes, i * sizeof(Word));
    }
  } else {
    // The other bits may hold an overlay, or anything.
    using Wide = std::conditional_t<sizeof(Word) < 4, std::int32_t, std::int64_t>;
    const Wide mask = (Wide{1} << stored.bits) - 1;
    const Wide sign = stored.isSigned ? Wide{1} << (stored.bits - 1) : 0;
    const int lowBit = stored.lowBit;
    for (std::int64_t i = 0; i < count; ++i) {
      const Wide word = Load<Word>(bytes, i * sizeof(Word));
      values[i] = static_cast<double>((((word >> lowBit) & mask) ^ sign) - sign);
    }
  }
}

/// Turns the stored samples of each of a frame's rows into true values.
class RowReader {
public:
  RowReader(const StoredFrame& stored, const Frame& frame)
      : m_Stored(stored),
        m_Frame(frame),
        m_Encoding(frame.instance->encoding),
        m_Values(frame.plane.columns * frame.instance->Components()),
        m_OneSample(frame.plane.columns) {}

  const std::vector<double>& Read(std::int64_t row) {
    const std::int64_t pixel = (m_Frame.top + row) * m_Encoding.columns + m_Frame.left;
    if (m_Frame.instance->Components() != m_Encoding.samples) {
      ReadPaletteColours(pixel);
    } else if (m_Stored.isPlanar) {
      ReadPlanes(pixel);
    } else {
      ReadSamples(pixel * m_Encoding.samples, m_Values);
    }
    if (m_Stored.isYbr) {
      ConvertYbr();
    } else if (!m_Frame.rescale.IsIdentity()) {
      ApplyRescale();
    }
    return m_Values;
  }

private:
  void ReadSamples(std::int64_t first, std::vector<double>& values) const {
    const int bytes = m_Stored.sampleBytes;
    const auto read = m_Encoding.isFloat ? (bytes == 4 ? ReadRun<float> : ReadRun<double>)
                      : bytes == 1       ? ReadRun<std::uint8_t>
                      : bytes == 2       ? ReadRun<std::uint16_t>
                                         : ReadRun<std::uint32_t>;
    read(m_Stored, first, static_cast<std::int64_t>(values.size()), values.data());
  }

  void ReadPaletteColours(std::int64_t pixel) {
    ReadSamples(pixel, m_OneSample);
    for (std::size_t i = 0; i < m_Values.size(); ++i) {
      m_Values[i] = m_Encoding.palette[i % 3](static_cast<std::int64_t>(m_OneSample[i / 3]));
    }
  }

  void ReadPlanes(std::int64_t pixel) {
    for (std::int64_t colour = 0; colour < m_Encoding.samples; ++colour) {
      ReadSamples(colour * m_Encoding.columns * m_Encoding.rows + pixel, m_OneSample);
      for (std::size_t i = 0; i < m_OneSample.size(); ++i) {
        m_Values[m_Encoding.samples * i + colour] = m_OneSample[i];
      }
    }
  }

  /// The inverse of PS3.3 C.7.6.3.1.2.
  void ConvertYbr() {
    const double half = std::ldexp(1, m_Encoding.bitsStored - 1);
    const auto nearest = [top = m_Encoding.isSigned ? half - 1 : 2 * half - 1](double value) {
      // NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative, and std::round is slow.
      return static_cast<double>(static_cast<std::int64_t>(std::clamp(value, 0.0, top) + 0.5));
    };
    for (std::size_t i = 0; i < m_Values.size(); i += 3) {
      const double luminance = m_Values[i];
      const double blue = 1.772 * (m_Values[i + 1] - half);
      const double red = 1.402 * (m_Values[i + 2] - half);
      m_Values[i] = nearest(luminance + red);
      m_Values[i + 1] = nearest(luminance - (0.114 / 0.587) * blue - (0.299 / 0.587) * red);
      m_Values[i + 2] = nearest(luminance + blue);
    }
  }

  void ApplyRescale() {
    if (const LookupTable* const table = m_Frame.rescale.table.get()) {
      for (double& value : m_Values) {
        value = (*table)(static_cast<std::int64_t>(value));
      }
      return;
    }
    const double slope = m_Frame.rescale.slope;
    const double intercept = m_Frame.rescale.intercept;
    for (double& value : m_Values) {
      value = value * slope + intercept;
    }
  }

  const StoredFrame& m_Stored;
  const Frame& m_Frame;
  const Encoding& m_Encoding;
  std::vector<double> m_Values;
  std::vector<double> m_OneSample; ///< Of each pixel.
};

} // namespace

SampleType TypeOfValues(const std::vector<Frame>& frames) {
  const auto isPlainFloat = [](const Frame& frame) {
    const Encoding& encoding = frame.instance->encoding;
    return encoding.isFloat && encoding.bitsAllocated == 32 && frame.rescale.IsIdentity();
  };
  if (std::all_of(frames.begin(), frames.end(), isPlainFloat)) {
    return SampleType::Float32;
  }
  Range all;
  std::size_t leastBytes = 1;
  for (const Frame& frame : frames) {
    const Rescale& rescale = frame.rescale;
    if (frame.instance->encoding.isFloat || rescale.slope != std::floor(rescale.slope) ||
        rescale.intercept != std::floor(rescale.intercept)) {
      return SampleType::Float64;
    }
    const auto [range, bits] = PossibleValues(frame);
    all = {std::min(all.least, range.least), std::max(all.greatest, range.greatest)};
    leastBytes = std::max<std::size_t>(leastBytes, (bits + 7) / 8);
  }
  for (const SampleType type : {SampleType::UInt8, SampleType::Int8, SampleType::UInt16, SampleType::Int16,
                                SampleType::UInt32, SampleType::Int32}) {
    if (SampleBytes(type) >= leastBytes && RangeOfType(type).Holds(all)) {
      return type;
    }
  }
  return SampleType::Float64;
}

void WriteValues(const StoredFrame& stored, const Frame& frame, SampleType type, std::byte* slice) {
  const Encoding& encoding = frame.instance->encoding;
  // The type was chosen by the file's header, and a codestream may have more bits than that states.
  const bool mayOverflow = stored.bits > encoding.bitsStored;
  RowReader reader(stored, frame);
  for (std::int64_t row = 0; row < frame.plane.rows; ++row) {
    const std::vector<double>& values = reader.Read(row);
    if (mayOverflow) {
      const auto [least, greatest] = std::minmax_element(values.begin(), values.end());
      if (!RangeOfType(type).Holds({*least, *greatest})) {
        throw Error("its compressed pixels have more bits than its header states");
      }
    }
    VisitSampleType(type, [&](auto zero) {
      using T = decltype(zero);
      std::transform(values.begin(), values.end(), reinterpret_cast<T*>(slice) + row * values.size(),
                     [](double value) { return static_cast<T>(value); });
    });
  }
}

} // namespace voxa::detail::formats::dicom
