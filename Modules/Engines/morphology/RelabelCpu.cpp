#include <algorithm>
#include <limits>

#include "Backends/CPU/Tiles.h"
#include "Engines/morphology/Morphology.h"

namespace voxa::detail::cpu {
namespace {

/// Sets each output pixel to `choose(pixel, second)`. Without a second input, the first stands for it.
template <typename Pixel, typename Second, typename Choose>
void ChooseEach(const Task& task, const Threads& threads, const Choose& choose) {
  ForEachBox(Split(task.box, {task.box.size[0], 128, 1}), threads, [&](const Box& band) {
    ForEachRow(band, [&](const Extent& first) {
      const auto* row = reinterpret_cast<const Pixel*>(task.inputs.front().At(first));
      std::transform(row, row + task.box.size[0],
                     reinterpret_cast<const Second*>(task.inputs.back().At(first)),
                     reinterpret_cast<Pixel*>(task.output.At(first)), choose);
    });
  });
}

template <typename Pixel>
void RelabelAs(const Relabel& labels, const Task& task, const Threads& threads) {
  static constexpr Pixel kLowest = std::numeric_limits<Pixel>::lowest();
  static constexpr Pixel kRise = std::is_integral_v<Pixel> ? 1 : 0;
  const auto foreground = ConvertPixel<Pixel>(labels.foreground);
  const auto background = ConvertPixel<Pixel>(labels.background);
  switch (labels.kind) {
    case Relabel::Kind::OneLabel:
      return ChooseEach<Pixel, std::uint8_t>(task, threads, [=](Pixel pixel, std::uint8_t isSet) {
        return isSet != 0 ? foreground : pixel == foreground ? background : pixel;
      });
    case Relabel::Kind::KeepMasked:
      return ChooseEach<Pixel, std::uint8_t>(task, threads, [=](Pixel pixel, std::uint8_t isSet) {
        return isSet != 0 || pixel == 0 ? pixel : background;
      });
    case Relabel::Kind::LowerZero:
      return ChooseEach<Pixel, Pixel>(task, threads, [](Pixel pixel, Pixel /*same*/) {
        return pixel > 0 ? pixel : pixel < 0 ? static_cast<Pixel>(pixel + kRise) : kLowest;
      });
    case Relabel::Kind::FillZero:
      return ChooseEach<Pixel, Pixel>(task, threads, [](Pixel pixel, Pixel lowered) {
        const Pixel gained =
            lowered > 0 || lowered == kLowest ? lowered : static_cast<Pixel>(lowered - kRise);
        return pixel != 0 || lowered == kLowest ? pixel : gained;
      });
  }
}

} // namespace

void Run(const Relabel& labels, const Task& task, const Threads& threads) {
  VisitPixelType(task.output.format.type,
                 [&](auto zero) { RelabelAs<decltype(zero)>(labels, task, threads); });
}

} // namespace voxa::detail::cpu
