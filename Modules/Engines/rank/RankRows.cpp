// Highway compiles this file once for each instruction set.

#include "Engines/rank/RankRows.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "Engines/rank/RankRows.cpp"
#include <hwy/foreach_target.h> // Must precede highway.h.

#include "Backends/CPU/Vectors.h"

HWY_BEFORE_NAMESPACE();
namespace voxa::detail::cpu::HWY_NAMESPACE {
namespace {

template <typename Work>
HWY_INLINE auto GreaterOf(const std::array<int, 2>& wires, const Work* values, std::size_t pitch) {
  return hn::Max(hn::Load(Tag<Work>(), values + wires[1] * pitch),
                 hn::Load(Tag<Work>(), values + wires[0] * pitch));
}

/// One vector of a window's medians. Each wire's values lie `pitch` after the last one's.
template <typename Work>
HWY_INLINE auto MediansOf(const MedianWires& wires, int window, const Work* sorted, std::size_t pitch) {
  auto medians = GreaterOf(wires.Last(window, wires.FewestOwn()), sorted, pitch);
  for (int taken = wires.FewestOwn() + 1; taken <= wires.MostOwn(); ++taken) {
    medians = hn::Min(medians, GreaterOf(wires.Last(window, taken), sorted, pitch));
  }
  return medians;
}

template <typename Work>
HWY_INLINE void Order(Work* lesser, Work* greater) {
  const Tag<Work> d;
  const auto a = hn::Load(d, lesser);
  const auto b = hn::Load(d, greater);
  hn::Store(hn::Min(a, b), d, lesser);
  hn::Store(hn::Max(a, b), d, greater);
}

/// Takes `Bytes` of each wire through the network, from the value `first` on.
template <std::size_t Bytes, typename Work>
void SelectBatch(const MedianNetwork& network, const Work* const* wires, std::size_t first,
                 Work* HWY_RESTRICT scratch, const std::array<Work*, 2>& medians) {
  const Tag<Work> d;
  constexpr std::size_t kBatch = std::max(Bytes / sizeof(Work), hn::MaxLanes(d));
  const std::size_t lanes = hn::Lanes(d);
  for (int wire = 0, count = network.Count(); wire < count; ++wire) {
    const Work* const values = wires[wire] + first;
    for (std::size_t i = 0; i < kBatch; i += lanes) {
      hn::Store(hn::LoadU(d, values + i), d, scratch + wire * kBatch + i);
    }
  }
  for (const auto [low, high] : network.exchanges) {
    Work* const lesser = scratch + low * kBatch;
    Work* const greater = scratch + high * kBatch;
    for (std::size_t i = 0; i < kBatch; i += lanes) {
      Order(lesser + i, greater + i);
    }
  }
  for (const int window : {0, 1}) {
    for (std::size_t i = 0; i < kBatch; i += lanes) {
      hn::StoreU(MediansOf(network, window, scratch + i, kBatch), d, medians[window] + first + i);
    }
  }
}

template <typename Work>
void SelectInMemory(const MedianNetwork& network, const Work* const* wires, std::size_t count, Work* scratch,
                    const std::array<Work*, 2>& medians) {
  constexpr std::size_t kBytes = MedianNetwork::kBatchBytes;
  for (std::size_t first = 0; first < count; first += kBytes / sizeof(Work)) {
    const std::size_t left = (count - first) * sizeof(Work);
    (left <= kBytes / 4   ? SelectBatch<kBytes / 4, Work>
     : left <= kBytes / 2 ? SelectBatch<kBytes / 2, Work>
                          : SelectBatch<kBytes, Work>)(network, wires, first, scratch, medians);
  }
}

template <int Shared, int Own>
constexpr auto ListExchanges() {
  constexpr std::size_t kCount = [] {
    std::size_t count = 0;
    MedianWires{Shared, Own}.ForEachExchange([&](Exchange) { ++count; });
    return count;
  }();
  std::array<Exchange, kCount> exchanges{};
  std::size_t next = 0;
  MedianWires{Shared, Own}.ForEachExchange([&](Exchange exchange) { exchanges[next++] = exchange; });
  return exchanges;
}

/// With its loops unrolled, the compiler keeps the wires in registers, and drops what no median depends on.
template <int Shared, int Own, typename Work>
void SelectInRegisters(const Work* const* wires, std::size_t count, std::array<Work*, 2> medians) {
  const Tag<Work> d;
  constexpr MedianWires kWires{Shared, Own};
  constexpr int kCount = kWires.Count();
  static constexpr auto kExchanges = ListExchanges<Shared, Own>();
  constexpr std::size_t kPitch = hn::MaxLanes(d);
  for (std::size_t first = 0; first < count; first += hn::Lanes(d)) {
    HWY_ALIGN std::array<Work, kCount * kPitch> values; // NOLINT(*-member-init)
#pragma GCC unroll 64
    for (int wire = 0; wire < kCount; ++wire) {
      hn::Store(hn::LoadU(d, wires[wire] + first), d, &values[wire * kPitch]);
    }
#pragma GCC unroll 256
    for (const auto [low, high] : kExchanges) {
      Order(&values[low * kPitch], &values[high * kPitch]);
    }
    hn::StoreU(MediansOf(kWires, 0, values.data(), kPitch), d, medians[0] + first);
    hn::StoreU(MediansOf(kWires, 1, values.data(), kPitch), d, medians[1] + first);
  }
}

template <typename Work>
void Select(const MedianNetwork& network, const Work* const* wires, std::size_t count, Work* scratch,
            const std::array<Work*, 2>& medians) {
  if (network.shared == 6 && network.own == 3) { // 3 x 3
    SelectInRegisters<6, 3>(wires, count, medians);
  } else if (network.shared == 20 && network.own == 5) { // 5 x 5
    SelectInRegisters<20, 5>(wires, count, medians);
  } else if (network.shared == 18 && network.own == 9) { // 3 x 3 x 3
    SelectInRegisters<18, 9>(wires, count, medians);
  } else {
    SelectInMemory(network, wires, count, scratch, medians);
  }
}

} // namespace
} // namespace voxa::detail::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

VOXA_EXPORT_ROWS(RankRows, Select<std::uint8_t>, Select<std::int16_t>, Select<std::uint16_t>, Select<float>,
                 Select<double>)
