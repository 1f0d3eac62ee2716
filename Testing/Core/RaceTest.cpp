#include "Race.h"

#include <catch2/catch.hpp>

namespace voxa::testing {
namespace {

using detail::Estimate;
using detail::Race;

/// Where ten runs go, with C for the CPU, D for the device, and small letters for trials. A back end's first
/// run takes `warmUp` times as long as the rest.
std::string Choices(const Estimate& table, const Estimate& truth, double warmUp = 1) {
  Race race;
  std::string choices;
  for (int run = 0; run < 10; ++run) {
    const Race::Advice advice = race.Advise(table);
    const bool onDevice = advice.saving > 0;
    const bool isFirst = choices.find_first_of(onDevice ? "Dd" : "Cc") == std::string::npos;
    race.Record(onDevice, (onDevice ? truth.device : truth.cpu) * (isFirst ? warmUp : 1));
    choices += (onDevice ? "Dd" : "Cc")[advice.isTrial ? 1 : 0];
  }
  return choices;
}

TEST_CASE("A back end that the table gives no hope is never tried", "[race]") {
  CHECK(Choices({1, 5}, {1, 5}) == "CCCCCCCCCC");
  CHECK(Choices({5, 1}, {5, 1}) == "DDDDDDDDDD");
}

TEST_CASE("A close race goes to the back end that is faster in fact", "[race]") {
  CHECK(Choices({1, 1.2}, {1, 0.8}) == "CCCdddDDDD");
  CHECK(Choices({1, 1.2}, {1, 1.2}) == "CCCdddCCCC");
  CHECK(Choices({1.2, 1}, {0.8, 1}) == "DDDcccCCCC");
  CHECK(Choices({1, 1.2}, {1, 0.8}, 3) == "CCCdddDDDD");
}

TEST_CASE("A favourite that disappoints is challenged, and a hopeless challenger is dropped at once",
          "[race]") {
  CHECK(Choices({5, 1}, {5, 9}) == "DDDcccCCCC");
  CHECK(Choices({1, 1.2}, {1, 20}) == "CCCdCCCCCC");
}

} // namespace
} // namespace voxa::testing
