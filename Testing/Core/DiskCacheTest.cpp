#include <sys/resource.h>

#include <catch2/catch.hpp>
#include <csignal>
#include <future>

#include "Backends/OpenCL/devices/StoredRates.h"
#include "Backends/OpenCL/programs/DiskCache.h"
#include "Backends/OpenCL/programs/Files.h"
#include "Surroundings.h"

namespace voxa::testing {
namespace {

namespace fs = std::filesystem;
using detail::opencl::DiskCache;
using detail::opencl::Record;

Record Entry(char fill) {
  return {{"binary", std::string(3000, fill) + std::string("\n\0 1\n", 5)}};
}

std::vector<fs::path> FilesIn(const fs::path& folder) {
  return {fs::directory_iterator(folder), {}};
}

TEST_CASE("The disk cache returns what was stored under that key alone, and is private", "[cache]") {
  const TemporaryFolder root;
  const DiskCache cache(root.path / "cache", 1 << 20);
  cache.Store("key", Entry('a'));
  CHECK(cache.Load("key") == Entry('a'));
  CHECK_FALSE(cache.Load("other key"));
  CHECK(fs::status(root.path / "cache").permissions() == fs::perms::owner_all);

  fs::permissions(root.path / "cache", fs::perms::others_write, fs::perm_options::add);
  CHECK_FALSE(cache.Load("key"));
}

TEST_CASE("A slow first start of the GPU is not held against it", "[cache]") {
  const TemporaryFolder root;
  const DiskCache cache(root.path / "cache", 1 << 20);
  const auto rememberedAfter = [&](double seconds) {
    RememberRates(cache, "rates", {1e9, 1e11, 1e12, 1e12, seconds});
    const Record stored = cache.Load("rates").value_or(Record{});
    return detail::opencl::FindRates(stored).value_or(detail::opencl::Rates{}).startSeconds;
  };
  CHECK(rememberedAfter(1) == 1);
  CHECK(rememberedAfter(0.875) == 1);
  CHECK(rememberedAfter(0.25) == 0.25);
  CHECK(rememberedAfter(2) == 0.25);
}

TEST_CASE("Any truncation or corruption of an entry is a miss", "[cache]") {
  const TemporaryFolder root;
  const DiskCache cache(root.path / "cache", 1 << 20);
  const Record record = {{"binary", "some bytes"}};
  cache.Store("key", record);
  const fs::path file = FilesIn(root.path / "cache").at(0);
  const std::string whole = detail::opencl::ReadFile(file);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    detail::opencl::WriteFile(file, whole.substr(0, at));
    CHECK_FALSE(cache.Load("key"));
    std::string damaged = whole;
    damaged[at] ^= 0x11;
    detail::opencl::WriteFile(file, damaged);
    CHECK(cache.Load("key").value_or(record) == record); // A separator may be damaged harmlessly.
  }
}

TEST_CASE("The disk cache stays within its bound by dropping the oldest entries", "[cache]") {
  const TemporaryFolder root;
  const DiskCache cache(root.path / "cache", 10000);
  for (char fill = 'a'; fill <= 'h'; ++fill) {
    cache.Store({fill}, Entry(fill));
    for (const fs::path& file : FilesIn(root.path / "cache")) {
      fs::last_write_time(file, fs::last_write_time(file) - std::chrono::hours(1));
    }
  }
  CHECK(FilesIn(root.path / "cache").size() == 3);
  CHECK(cache.Load("h") == Entry('h'));
  CHECK_FALSE(cache.Load("a"));
}

TEST_CASE("A write that runs out of room leaves the old entry and no litter", "[cache]") {
  const TemporaryFolder root;
  const DiskCache cache(root.path / "cache", 1 << 20);
  cache.Store("key", Entry('a'));
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{1000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  cache.Store("key", Entry('b'));
  setrlimit(RLIMIT_FSIZE, &usual);
  static_cast<void>(std::signal(SIGXFSZ, handler));
  CHECK(cache.Load("key") == Entry('a'));
  CHECK(FilesIn(root.path / "cache").size() == 1);
}

TEST_CASE("Readers see whole entries while others write them", "[cache][threads]") {
  const TemporaryFolder root;
  const DiskCache cache(root.path / "cache", 1 << 20);
  const auto churn = [&](char fill) {
    bool isWhole = true;
    for (int round = 0; round < 200; ++round) {
      cache.Store("key", Entry(fill));
      const auto loaded = cache.Load("key");
      isWhole = isWhole && (loaded == Entry('a') || loaded == Entry('b'));
    }
    return isWhole;
  };
  std::future<bool> other = std::async(std::launch::async, churn, 'a');
  CHECK(churn('b'));
  CHECK(other.get());
}

} // namespace
} // namespace voxa::testing
