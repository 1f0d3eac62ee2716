#include "Inputs.h"

#include <voxa/detail/ApplicationThreads.h>

#include <cmath>
#include <map>

namespace voxa::benchmarks {
namespace {

constexpr std::int64_t kOddSlices = 301;

double Waves(double x, double y, double z) {
  return 1500 + 500 * (std::sin(x / 7) + std::sin(y / 9) * std::cos(z / 8));
}

} // namespace

detail::Extent Size::Extent() const {
  const std::int64_t width = edge == kOddSlices ? 512 : edge;
  return {width, width, dimension == 2 ? 1 : edge};
}

std::string Size::Key(const std::string& workload, const std::string& pixel) const {
  return workload + "/" + pixel + (dimension == 2 ? "_2d/" : "/") + std::to_string(edge) + "/";
}

const std::vector<Size>& Sizes() {
  static const std::vector<Size> sizes = {{2, 16}, {2, 64},  {2, 256}, {2, 512}, {2, 2048},      {3, 16},
                                          {3, 64}, {3, 128}, {3, 256}, {3, 512}, {3, kOddSlices}};
  return sizes;
}

double Noise(const Place& place) {
  auto bits = static_cast<std::uint64_t>(place.x + place.width * (place.y + place.width * place.z));
  for (int round = 0; round < 3; ++round) {
    bits = (bits ^ (bits >> 29)) * 6364136223846793005 + 1442695040888963407;
  }
  return static_cast<double>(bits >> 40) * 0x1p-24 * kLargestInput;
}

double Blobs(const Place& place) {
  const auto wave = [&](double at) { return std::sin(20 * at / place.width); };
  return wave(place.x) + wave(place.y) + wave(place.z) > 1.1 ? 1 : 0;
}

double Swirl(const Place& place) {
  return 3 * std::sin(std::array{place.y, place.z, place.x}.at(place.component) / 40);
}

double Texture(const Place& place) {
  return Waves(place.x, place.y, place.z) + Noise(place) / 300;
}

double SwirledTexture(const Place& place) {
  const auto shift = [&](int axis) { return Swirl({place.x, place.y, place.z, place.width, axis}); };
  return Waves(place.x + shift(0), place.y + shift(1), place.z + shift(2));
}

void InShares(std::int64_t count, const std::function<void(std::int64_t, std::int64_t)>& visit) {
  const detail::Threads threads = detail::ApplicationThreads();
  detail::ParallelFor(threads, threads.count, [&](std::int64_t share, int) {
    visit(count * share / threads.count, count * (share + 1) / threads.count);
  });
}

void Fill(const detail::Volume& volume, Pattern pattern) {
  const detail::Extent& size = volume.box.size;
  const int components = volume.format.components;
  detail::VisitPixelType(volume.format.type, [&](auto zero) {
    InShares(size[1] * size[2], [&](std::int64_t begin, std::int64_t end) {
      auto* value = reinterpret_cast<decltype(zero)*>(volume.host) + begin * size[0] * components;
      for (std::int64_t row = begin; row < end; ++row) {
        const auto [width, y, z] = detail::ToTriple({size[0], row % size[1], row / size[1]});
        for (std::int64_t x = 0; x < size[0]; ++x) {
          for (int component = 0; component < components; ++component) {
            *value++ = static_cast<decltype(zero)>(pattern({static_cast<double>(x), y, z, width, component}));
          }
        }
      }
    });
  });
}

itk::DataObject::Pointer& KeptImage(const Size& size, Pattern pattern, std::type_index type) {
  struct Kept {
    detail::Extent size{};
    std::map<std::pair<Pattern, std::type_index>, itk::DataObject::Pointer> images;
  };
  static Kept& kept = *new Kept; // Outlives the driver.
  if (kept.size != size.Extent()) {
    kept = {size.Extent(), {}};
  }
  return kept.images[{pattern, type}];
}

} // namespace voxa::benchmarks
