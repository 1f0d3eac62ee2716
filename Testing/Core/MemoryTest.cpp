#include <malloc.h>
#include <sys/wait.h>
#include <unistd.h>

#include "Core/IdleCache.h"
#include "Fixtures.h"

namespace voxa::testing {
namespace {

TEST_CASE("Idle memory stays within the limit, and can be released", "[memory]") {
  VOXA_EACH_BACKEND(backend);
  const detail::IdleCache& idle = detail::IdleCache::Instance();
  constexpr std::uint64_t kLimit = 1500000;
  SetCacheLimit(kLimit);
  for (std::int64_t slices = 40; slices < 48; ++slices) {
    MeanOf(Noise(1, {64, 64, slices}), backend)->Update();
    CHECK(idle.Bytes() > 0);
    CHECK(idle.Bytes() <= kLimit);
  }
  ReleaseCachedMemory();
  CHECK(idle.Bytes() == 0);

  SetCacheLimit(0);
  CHECK(UpdatesRightly(*MeanOf(Noise(1, {64, 64, 40}), backend)));
  CHECK(idle.Bytes() == 0);
  SetCacheLimit(std::uint64_t{1} << 30);
}

TEST_CASE("The idle cache holds at most 1 GiB by default", "[memory]") {
  detail::IdleCache cache;
  for (int block = 0; block < 5; ++block) {
    cache.Put(&cache, std::uint64_t{256} << 20, std::make_unique<detail::Memory>());
  }
  CHECK(cache.Bytes() == std::uint64_t{1} << 30);
}

TEST_CASE("A device's idle memory is exempt from the default limit, but not from one that is set",
          "[memory]") {
  constexpr std::uint64_t kGiB = std::uint64_t{1} << 30;
  detail::IdleCache cache;
  const char device = 0;
  cache.Exempt(&device, 3 * kGiB);
  for (int block = 0; block < 6; ++block) {
    cache.Put(&device, kGiB, std::make_unique<detail::Memory>());
  }
  CHECK(cache.Bytes() == 4 * kGiB);
  cache.Put(&cache, kGiB, std::make_unique<detail::Memory>());
  CHECK(cache.Bytes(&device) == 3 * kGiB);
  cache.SetLimit(2 * kGiB);
  CHECK(cache.Bytes() == 2 * kGiB);
}

TEST_CASE("Ten thousand filters leave the heap flat", "[memory][long]") {
  VOXA_EACH_BACKEND(backend);
  const Image::Pointer input = Noise(1, {9, 8, 7});
  const auto heapAfter = [&](int filters) {
    for (int i = 0; i < filters; ++i) {
      ResidentMeanOf(input, backend)->UpdateOnDevice();
    }
    return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd);
  };
  const double before = heapAfter(500);
  CHECK(heapAfter(10000) - before < 160000); // Less than the smallest allocation for each filter.
}

TEST_CASE("A child of fork uses the CPU and does not hang", "[memory][fork]") {
  const Image::Pointer input = Noise(1, {80, 60, 30});
  const Pixels expected = StockResult(input);
  const ResidentMean::Pointer inherited = ResidentMeanOf(input, AcceleratedBackends().front());
  inherited->UpdateOnDevice();
  const ScopedVariable preference("VOXA_BACKEND", "opencl");

  const pid_t child = fork();
  if (child == 0) {
    alarm(120);
    inherited->GetOutput()->ReleaseData();
    ReleaseCachedMemory();
    const Mean::Pointer mean = MeanOf(input, Backend::Auto);
    const bool isRight = ErrorOf(*mean).empty() && Holds(mean->GetOutput(), expected);
    const bool refuses = !ErrorOf(*MeanOf(input, Backend::OpenCL)).empty() && ListDevices().empty();
    _exit(isRight && refuses && mean->GetLastRun().backend == Backend::CPU ? 0 : 1);
  }
  int status = -1;
  REQUIRE(waitpid(child, &status, 0) == child);
  CHECK(status == 0);
  inherited->Update();
  CHECK(Holds(inherited->GetOutput(), expected));
}

} // namespace
} // namespace voxa::testing
