#include <cstdint>

#include "Shell.h"

namespace voxa::testing {
namespace {

template <typename T>
std::string Bytes(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

/// In explicit little-endian syntax.
std::string Element(std::uint16_t group, std::uint16_t number, const std::string& kind, std::string value) {
  value.append(value.size() % 2, kind == "UI" ? '\0' : ' ');
  return Bytes(group) + Bytes(number) + kind +
         (kind == "OW" ? Bytes<std::uint16_t>(0) + Bytes<std::uint32_t>(value.size())
                       : Bytes<std::uint16_t>(value.size())) +
         value;
}

/// A CT slice of 2 x 2 pixels that all store one value.
struct Slice {
  std::string position;
  std::int16_t stored = 0;
  int instance = 1;
  int series = 1;
  std::string slope = "1";
  std::string orientation = R"(1\0\0\0\1\0)";

  void Write(const std::string& path) const {
    const std::string ct = "1.2.840.10008.5.1.4.1.1.2";
    const std::string uid = "1.2.3." + std::to_string(series);
    const std::string own = uid + "." + std::to_string(instance) + "." + std::to_string(stored);
    const std::string meta =
        Element(2, 2, "UI", ct) + Element(2, 3, "UI", own) + Element(2, 0x10, "UI", "1.2.840.10008.1.2.1");
    const auto number = [](std::uint16_t tag, std::uint16_t value) {
      return Element(0x28, tag, "US", Bytes(value));
    };
    WriteFile(path,
              std::string(128, '\0') + "DICM" + Element(2, 0, "UL", Bytes<std::uint32_t>(meta.size())) +
                  meta + Element(8, 0x16, "UI", ct) + Element(8, 0x18, "UI", own) +
                  Element(8, 0x60, "CS", "CT") + Element(8, 0x103e, "LO", "Phase " + std::to_string(series)) +
                  Element(0x20, 0xe, "UI", uid) + Element(0x20, 0x13, "IS", std::to_string(instance)) +
                  Element(0x20, 0x32, "DS", position) + Element(0x20, 0x37, "DS", orientation) +
                  number(2, 1) + Element(0x28, 4, "CS", "MONOCHROME2") + number(0x10, 2) + number(0x11, 2) +
                  Element(0x28, 0x30, "DS", R"(0.5\0.25)") + number(0x100, 16) + number(0x101, 16) +
                  number(0x102, 15) + number(0x103, 1) + Element(0x28, 0x1052, "DS", "-1000") +
                  Element(0x28, 0x1053, "DS", slope) +
                  Element(0x7fe0, 0x10, "OW", Bytes(stored) + Bytes(stored) + Bytes(stored) + Bytes(stored)));
  }
};

/// Neither the names nor the instance numbers are in spatial order.
void WriteSeries(const std::string& folder, const std::vector<int>& heights, int series = 1) {
  for (const int z : heights) {
    Slice{R"(10\20\)" + std::to_string(z), static_cast<std::int16_t>(z + 100 * series), 50 - z, series}.Write(
        folder + "/s" + std::to_string(series) + "-" + std::to_string(z));
  }
}

Values FirstOfEachSlice(const Shell& shell) {
  shell.Succeed("unu slice -i out.nrrd -a 0 -p 0 | unu slice -a 0 -p 0 -o line.nrrd");
  return shell.Samples("line.nrrd");
}

} // namespace

TEST_CASE("A DICOM folder is read in spatial order, rescaled, among other files") {
  const Shell shell;
  WriteSeries("in", {8, 10, 12});
  WriteFile("in/notes.txt", "Not an image");
  shell.Succeed("voxa -i in/ -o out.nrrd");
  CHECK(FirstOfEachSlice(shell) == Values{-892, -890, -888});
  CHECK(shell.Info("out.nrrd")["spacing"] == nlohmann::json{0.25, 0.5, 2});
  CHECK(shell.Info("out.nrrd")["origin"] == nlohmann::json{10, 20, 8});

  Slice{R"(10\20\14)", 5, 1, 1, "0.5"}.Write("in/own slope.DCM");
  shell.Succeed("voxa -i in -o out.nrrd");
  CHECK(FirstOfEachSlice(shell) == Values{-892, -890, -888, -997.5});
}

TEST_CASE("Several DICOM series are listed, and one can be chosen") {
  const Shell shell;
  WriteSeries("in", {0, 1}, 1);
  WriteSeries("in", {0, 1, 2}, 2);
  shell.Fail("voxa -i in -o out.nrrd", 1,
             {"2 DICOM series", "--series", "1: CT \"Phase 1\", 2 files", "UID 1.2.3.2"});
  shell.Fail("voxa -i in -o out.nrrd --series 3", 1, {"no series 3"});
  for (const std::string choice : {"2", "1.2.3.2"}) {
    shell.Succeed("voxa -i in -o out.nrrd --series " + choice);
    CHECK(FirstOfEachSlice(shell) == Values{-800, -799, -798});
  }
}

TEST_CASE("Missing, repeated and tilted DICOM slices are noticed") {
  const Shell shell;
  WriteSeries("gap", {0, 2, 4, 10});
  const Outcome gap = shell.Run("voxa -i gap -o out.nrrd");
  CHECK(gap.status == 0);
  CHECK_THAT(gap.err, Contains("warning: gap: 2 slices seem to be missing"));

  WriteSeries("twice", {0, 1});
  CHECK_THAT(shell.Run("cp twice/s1-0 twice/copy; voxa -i twice -o out.nrrd; rm twice/copy").err,
             Contains("copies"));
  Slice{R"(10\20\0)", 7, 60}.Write("twice/a");
  shell.Fail("voxa -i twice -o out.nrrd", 1, {"twice", "missing"});
  Slice{R"(10\20\1)", 8, 61}.Write("twice/b");
  shell.Succeed("voxa -i twice -o out.nrrd");
  CHECK(FirstOfEachSlice(shell) == Values{-900, -899, -993, -992});
  CHECK(shell.Info("out.nrrd")["components"] == 2);

  Slice{R"(0\0\0)", 1}.Write("tilt/a");
  Slice{R"(0\3\4)", 2}.Write("tilt/b");
  CHECK_THAT(shell.Succeed("voxa -i tilt -o out.nrrd; unu head out.nrrd"), Contains("(0,0.5,0) (0,3,4)"));
}

TEST_CASE("A DICOM file that is cut anywhere is named") {
  const Shell shell;
  WriteSeries("in", {0, 1, 2});
  const std::string whole = ReadFile("in/s1-2");
  for (std::size_t length = 132; length < whole.size(); length += length + 30 < whole.size() ? 23 : 3) {
    WriteFile("in/s1-2", whole.substr(0, length));
    shell.Fail("voxa -i in -o out.nrrd", 1, {"s1-2", "truncated"});
  }
  shell.Succeed("mkdir empty");
  shell.Fail("voxa -i empty -o out.nrrd", 1, {"empty", "no DICOM"});
}

} // namespace voxa::testing
