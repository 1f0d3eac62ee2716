#include "Shell.h"

namespace voxa::testing {

TEST_CASE("The manual's table of steps is the command's own") {
  const Shell shell;
  CHECK_THAT(shell.Succeed("cat $SOURCE/docs/steps.md"), Contains(shell.Succeed("voxa steps")));
}

TEST_CASE("The command sums up in one line, and draws a bar only on a terminal") {
  const Shell shell;
  CHECK_THAT(
      shell.Succeed("voxa -i $BRAIN -o out.nrrd mean discrete-gaussian --backend cpu"),
      Catch::Matches(
          R"(out.nrrd: 128 x 128 x 62 int16; mean, gaussian on CPU \(.*\) in [0-9.]+ s; [0-9.]+ s in all\n)"));
  CHECK(shell.Succeed("voxa -q -i $BRAIN -o out.nrrd mean").empty());
  CHECK_THAT(shell.Succeed("script -qec \"voxa -i $BRAIN -o out.nrrd mean\" /dev/null"),
             Contains("#] 100% writing"));
  CHECK_THAT(shell.Succeed("voxa --help"), Contains("Examples:") && Contains("gradient-magnitude"));
  CHECK_THAT(shell.Succeed("voxa recursive-gaussian --help"), Contains("physical units; default 1"));
}

TEST_CASE("info gives the facts, and neither it nor --version starts a device") {
  const Shell shell;
  nlohmann::json info = shell.Info("$BRAIN");
  CHECK(info["mean"] == Approx(19.22981));
  info.erase("mean");
  info.erase("file");
  CHECK(info ==
        R"({"format": "NRRD", "size": [128, 128, 62], "components": 1, "otherAxes": [], "type": "int16",
      "spacing": [2, 2, 3], "origin": [0, 254, 0], "direction": [[1, 0, 0], [0, 0, -1], [0, 1, 0]], "units": [],
      "labels": false, "min": 0, "max": 255, "nonFinite": 0})"_json);

  // Whatever looks for a device leaves its verdict in the cache.
  shell.Succeed("export VOXA_CACHE_DIR=$PWD/cache; voxa --version; voxa info $BRAIN");
  CHECK_FALSE(std::filesystem::exists("cache"));
  shell.Succeed("VOXA_CACHE_DIR=$PWD/cache voxa doctor");
  CHECK(std::filesystem::exists("cache") == VOXA_WITH_OPENCL);
}

TEST_CASE("doctor tests the devices, forgets on request, and finds an unregistered NVIDIA library") {
  if (!VOXA_WITH_OPENCL) {
    return ReportSkipped("there is no OpenCL");
  }
  const Shell shell;
  const ScopedVariable cache("VOXA_CACHE_DIR", std::filesystem::absolute("cache"));
  CHECK_THAT(shell.Succeed("voxa doctor"), Contains("  0: ") && Contains("self-test passed"));
  shell.Succeed(
      "echo verdict >cache/voxa-opencl/1; voxa doctor; [ -e cache/voxa-opencl/1 ]; voxa doctor --reset");
  CHECK_FALSE(std::filesystem::exists("cache/voxa-opencl/1"));

  const std::string container =
      "mkdir -p lib vendors; touch lib/libnvidia-opencl.so.1; "
      "export LD_LIBRARY_PATH=$PWD/lib:$LD_LIBRARY_PATH OCL_ICD_VENDORS=$PWD/vendors; ";
  CHECK_THAT(shell.Succeed(container + "voxa doctor"),
             Contains("installed but not registered") && Contains("vendors/nvidia.icd"));
  CHECK_THAT(
      shell.Succeed(
          container +
          "echo libnvidia-opencl.so.1 >vendors/nvidia.icd; echo libgone.so >vendors/x.icd; voxa doctor"),
      !Contains("not registered") && Contains("libgone.so is registered, but is not there"));
}

TEST_CASE("The preview has true aspect, anatomical planes, and a window that ignores outliers") {
  const Shell shell;
  // A cube of 40 mm, stored from the top down, whose upper half is bright. One pixel is far brighter.
  Values values(40 * 20 * 10, 10);
  std::fill_n(values.begin(), values.size() / 2, 20);
  values[(5 * 20 + 3) * 40 + 3] = 30000;
  WriteNrrd("in.nrrd", "short", {40, 20, 10}, values,
            "space: LPS\nspace directions: (1,0,0) (0,2,0) (0,0,-4)\n");
  shell.Succeed("voxa -i in.nrrd -o out.nrrd --preview out.png clamp --upper 15");
  const Picture picture = ReadWithItk("out.png");
  constexpr std::int64_t kCaption = 20;
  constexpr std::int64_t kRow = kCaption + 390;
  REQUIRE(picture.box.size == Extent{3 * 390, 2 * kRow, 1});
  const auto at = [&](std::int64_t x, std::int64_t y) {
    return picture.values[picture.box.Offset({x, kCaption + y, 0})];
  };
  for (const std::int64_t left : {390, 780}) {
    CHECK(at(left + 5, 5) == 255);
    CHECK(at(left + 385, 190) == 255);
    CHECK(at(left + 200, 200) == 0);
    CHECK(at(left + 200, kRow + 100) == 128);
  }
}

} // namespace voxa::testing
