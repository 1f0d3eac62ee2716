#include <voxa/GPUImage.h>
#include <voxa/MeanImageFilter.h>

#include <catch2/catch.hpp>

#include "Images.h"
#include "Surroundings.h"

namespace voxa::testing {
namespace {

using Bytes = GPUImage<unsigned char, 3>;
constexpr std::int64_t kEdge = 2048;
constexpr std::int64_t kSlices = 1030;

/// No two pixels that are 2^32 apart are alike, except by chance.
Bytes::Pointer HugeNoise() {
  auto image = Bytes::New();
  image->SetRegions(ToRegion<3>({{}, {kEdge, kEdge, kSlices}}));
  detail::ProvideBuffer(*image);
  auto* words = reinterpret_cast<std::uint64_t*>(image->GetBufferPointer());
  std::uint64_t state = 1;
  std::generate_n(words, kEdge * kEdge * kSlices / 8, [&] {
    state = state * 6364136223846793005 + 1442695040888963407;
    return state ^ (state >> 29);
  });
  return image;
}

// It needs 9 GB, and on PoCL minutes, so it only runs when it is asked for.
TEST_CASE("A mean over more than 2^32 pixels is right", "[.huge]") {
  const Bytes::Pointer input = HugeNoise();
  const auto stock = itk::MeanImageFilter<Bytes, Bytes>::New();
  stock->SetInput(input);
  const auto check = [&](Backend backend) {
    CAPTURE(backend, input->IsOnDevice());
    const auto mean = MeanImageFilter<Bytes, Bytes>::New();
    mean->SetInput(input);
    mean->SetBackend(backend);
    input->IsOnDevice() ? mean->UpdateOnDevice() : mean->Update();
    // Both ends, and both sides of 2^31 and 2^32.
    for (const std::int64_t z : {0, 511, 512, 1023, 1024, 1029}) {
      stock->GetOutput()->SetRequestedRegion(ToRegion<3>({{0, 0, z}, {kEdge, kEdge, 1}}));
      stock->Update();
      const unsigned char* expected = stock->GetOutput()->GetBufferPointer();
      CHECK(std::equal(expected, expected + kEdge * kEdge,
                       mean->GetOutput()->GetBufferPointer() + z * kEdge * kEdge));
    }
  };
  for (const Backend backend : AcceleratedBackends()) {
    check(backend);
  }
  const std::vector<DeviceInfo> devices = ListDevices();
  if (!devices.empty() && devices.front().isGPU) {
    input->Upload();
    check(Backend::OpenCL);
  }
}

} // namespace
} // namespace voxa::testing
