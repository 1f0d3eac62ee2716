#include <cmath>
#include <cstring>
#include <set>

#include "Shell.h"

namespace voxa::testing {
namespace {

constexpr const char* kRichFields =
    "space: right-anterior-superior\nspace directions: (0,0.10000000000000001,0) (-0.69999999999999996,0,0) "
    "(0,0,3) none\n"
    "centerings: cell cell cell ???\nkinds: space space space list\nlabels: \"a\" \"b\" \"c\" \"d\"\n"
    "space units: \"um\" \"um\" \"um\"\nspace origin: (1.1000000000000001,2,3)\n"
    "measurement frame: (0,1,0) (1,0,0) (0,0,1)\nsample units: HU\n"
    "DWMRI_gradient_0000:=0 0.5  1\nSegment0_Name:=Zwölffingerdarm\\nand more\n";

void CheckSameGeometry(const Geometry& actual, const Geometry& expected, double tolerance) {
  CHECK(actual.largest == expected.largest);
  for (int row = 0; row < 3; ++row) {
    CHECK(actual.spacing[row] == Approx(expected.spacing[row]).epsilon(tolerance));
    CHECK(actual.origin[row] == Approx(expected.origin[row]).epsilon(tolerance));
    for (int column = 0; column < 3; ++column) {
      CHECK(actual.direction[row][column] ==
            Approx(expected.direction[row][column]).margin(tolerance).epsilon(0));
    }
  }
}

} // namespace

TEST_CASE("NRRD keeps every field, and unu reads it back") {
  const Shell shell;
  WriteNrrd("in.nrrd", "short", {2, 3, 4, 2}, Ramp(48), kRichFields);
  for (const std::string output :
       {"a.nrrd", "b.nhdr", "c.nrrd --no-compression", "d.nhdr --no-compression"}) {
    const std::string name = output.substr(0, 6);
    const std::string header =
        shell.Succeed("voxa -i in.nrrd mean --radius 0 -o " + output + "; unu head " + name);
    std::istringstream fields(kRichFields);
    for (std::string line; std::getline(fields, line);) {
      CHECK_THAT(header, Contains(line + "\n"));
    }
    CHECK(shell.Samples(name) == Ramp(48));
  }
}

TEST_CASE("Each format gives stock ITK the same pixels and geometry, and gives them back") {
  const Shell shell;
  WriteNrrd(
      "in.nrrd", "short", {2, 3, 4}, Ramp(24),
      "space: RAS\nspace directions: (0.6,0.8,0) (-1.6,1.2,0) (0,0,-0.3)\nspace origin: (1.1,-2,300)\n");
  const Picture expected = ReadWithItk("in.nrrd");
  for (const std::string extension : {"nhdr", "nii", "nii.gz", "mha", "mhd"}) {
    INFO(extension);
    shell.Succeed("voxa -i in.nrrd -o out." + extension + "; voxa -o back.nrrd -i out." + extension);
    for (const std::string& file : {"out." + extension, std::string("back.nrrd")}) {
      const Picture actual = ReadWithItk(file);
      CHECK(actual.values == expected.values);
      CheckSameGeometry(actual.geometry, expected.geometry, extension.rfind("nii", 0) == 0 ? 1e-6 : 1e-15);
    }
  }

  WriteNrrd("pages.nrrd", "ushort", {2, 3, 4}, Values(24, 0xa5a5));
  WriteNrrd("colour.nrrd", "uchar", {3, 2, 4}, Ramp(24), "kinds: RGB-color domain domain\n");
  for (const auto& [input, output] : {std::pair<std::string, std::string>("pages.nrrd", "a.tif"),
                                      {"pages.nrrd", "a.mha"},
                                      {"colour.nrrd", "b.tiff"},
                                      {"colour.nrrd", "c.png"},
                                      {"colour.nrrd", "d.nii"}}) {
    shell.Succeed(Join({"voxa -i", input, "-o", output, "; voxa -o back.nrrd -i", output}));
    CHECK(ReadWithItk(output).values == shell.Samples(input));
    CHECK(shell.Samples("back.nrrd") == shell.Samples(input));
  }
}

TEST_CASE("Series and vectors survive NIfTI and MetaImage") {
  const Shell shell;
  WriteNrrd("list.nrrd", "float", {2, 3, 1, 1}, {0, 10, 1, NAN, 2, 12}, "kinds: list domain domain domain\n");
  WriteNrrd("vector.nrrd", "float", {2, 3, 1, 2}, Ramp(12), "kinds: vector domain domain domain\n");
  for (const std::string format : {"nii.gz", "mha"}) {
    shell.Succeed("voxa -i list.nrrd vector.nrrd -o there --format " + format +
                  "; voxa -o back --format nrrd -i there/*." + format);
    const Values series = shell.Samples("back/list.nrrd");
    CHECK(Values(series.begin(), series.begin() + 4) == Values{0, 1, 2, 10});
    CHECK(std::isnan(series.at(4)));
    CHECK(shell.Samples("back/vector.nrrd") == Ramp(12));
    CHECK(shell.Info("back/vector.nrrd")["size"] == nlohmann::json{3, 1, 2});
  }
}

TEST_CASE("NIfTI is rescaled, and keeps both its transforms") {
  const Shell shell;
  WriteNrrd("in.nrrd", "short", {2, 2, 2}, Ramp(8),
            "space: LPS\nspace directions: (0.6,0.8,0) (-0.8,0.6,0) (0,0,3)\n");
  shell.Succeed("voxa -i in.nrrd -o in.nii");
  std::string file = ReadFile("in.nii");
  const auto set = [&](std::size_t offset, auto value) { std::memcpy(&file[offset], &value, sizeof value); };
  set(112, 0.5F);            // scl_slope
  set(116, -1.0F);           // scl_inter
  set(254, std::int16_t{4}); // sform_code: MNI space
  set(292, 17.3F);           // The sform's own origin.
  WriteFile("in.nii", file);
  shell.Succeed("voxa -i in.nii -o out.nii.gz mean --radius 0; gzip -d out.nii.gz");
  CHECK(ReadWithItk("out.nii").values == Values{-1, -0.5, 0, 0.5, 1, 1.5, 2, 2.5});
  CHECK(ReadFile("out.nii").substr(252, 76) == file.substr(252, 76));
}

TEST_CASE("A warning names what a format cannot hold") {
  const Shell shell;
  WriteNrrd("in.nrrd", "short", {2, 3, 4, 2}, Ramp(48), kRichFields);
  CHECK_THAT(shell.Run("voxa -i in.nrrd -o out.nii").err,
             Contains("warning: out.nii") && Contains("space units (um)") && Contains("measurement frame") &&
                 Contains("Segment0_Name"));
  CHECK_THAT(shell.Run("voxa -i $BRAIN -o out.tif").err,
             Contains("spacing") && Contains("origin") && Contains("direction"));
  shell.Fail("voxa -i $BRAIN -o out.png", 2, {"out.png", "3-D"});
  shell.Fail("voxa -i in.nrrd -o out.tif", 2, {"out.tif", "series"});
  shell.Fail("voxa -i $BRAIN -o out.tif --type double", 2, {"double", "cast"});
}

TEST_CASE("NRRD is read in each encoding and layout") {
  const Shell shell;
  WriteNrrd("in.nrrd", "ushort", {4, 3, 2}, Ramp(24));
  shell.Succeed(R"(mkdir all; cd all
    cp ../in.nrrd text.nrrd
    for encoding in raw gzip bzip2 hex; do unu save -i ../in.nrrd -f nrrd -e $encoding -en big -o $encoding.nrrd; done
    unu save -i ../in.nrrd -f nrrd -e raw -en little | unu data - >data
    head -c 24 data >part0; tail -c 24 data >part1; gzip -c part0 >joined; gzip -c part1 >>joined
    (printf 'junk\n12345'; cat data) >padded; gzip -c padded >padded.gz
    header() { printf 'NRRD0004\ntype: ushort\ndimension: 3\nsizes: 4 3 2\nendian: little\nencoding: %s\n%b\n' $2 "$3" >$1.nhdr; }
    header list raw 'data file: LIST\npart0\npart1'
    header numbered raw 'data file: part%d 0 1 1'
    header members gzip 'data file: joined'
    header skips raw 'line skip: 1\nbyte skip: 5\ndata file: padded'
    header end raw 'byte skip: -1\ndata file: padded'
    header gzskip gzip 'byte skip: 10\ndata file: padded.gz'
    header gzend gzip 'byte skip: -1\ndata file: padded.gz'
    voxa -i *.nrrd *.nhdr -o ../out --format nrrd)");
  int files = 0;
  for (const auto& file : std::filesystem::directory_iterator("out")) {
    INFO(file.path());
    CHECK(shell.Samples(file.path()) == Ramp(24));
    ++files;
  }
  CHECK(files == 12);
}

TEST_CASE("gzip of many blocks is one member that gzip accepts") {
  const Shell shell;
  shell.Succeed(R"(unu convert -i $BRAIN -t double | unu 1op rand -s 1 -o noise.nrrd
    for input in noise.nrrd $BRAIN; do
      voxa -i $input -o out.nhdr; voxa -i out.nhdr -o raw.nhdr --no-compression
      gzip -dc out.raw.gz | cmp - raw.raw
      unu save -i $input -f nrrd -e raw | unu data - | cmp - raw.raw
    done)");
}

TEST_CASE("Files are read as people save and name them") {
  const Shell shell;
  WriteFile("Größe März/a b.NRRD",
            "NRRD0004\r\n# A comment\r\nTYPE: Short  \r\nDimension: 2\r\nSIZES: 2 1 \t\r\n"
            "Spacings: 0.5 1.25\r\nENCODING: RAW\r\nEndian: LITTLE\r\n\r\n\1\1\2\1");
  shell.Succeed("localedef -i de_DE -f UTF-8 \"$PWD/de_DE.UTF-8\"");
  for (const std::string extension : {"NRRD", "NHDR", "NII", "NII.GZ", "MHA", "MHD"}) {
    INFO(extension);
    const std::string printed = shell.Succeed(
        "export LOCPATH=$PWD; env LC_ALL=de_DE.UTF-8 bash -c 'printf %.1f 1; "
        "cd Gr*; voxa -i \"a b.NRRD\" -o \"é 5%d." +
        extension + "\" gaussian --sigma 0.01; voxa info \"é 5%d." + extension + "\"'");
    CHECK_THAT(printed,
               Catch::StartsWith("1,0") && Contains("0.5 x 1.25") && Contains("257 to 258, mean 257.5"));
  }
}

TEST_CASE("Every file of the shared data gives its values and geometry, or its cause") {
  const std::filesystem::path data = SharedDataFolder();
  if (data.empty()) {
    return;
  }
  const Shell shell;
  const std::map<std::string, std::string> invalid = {
      {"BallBinary30x30x30_byteskip_minus_five.nhdr", "byte skip is -5"},
      {"test3d_bigendian_raw_noendianfield.nrrd", "endian"}};
  const std::set<std::string> refusedByItk = {"BallBinary30x30x30_bz2.nrrd", "test_simple4d_raw.nrrd"};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(data)) {
    const std::string path = entry.path();
    const std::string name = entry.path().filename();
    const bool isNrrd = entry.path().extension() == ".nrrd" || entry.path().extension() == ".nhdr";
    INFO(name);
    if (invalid.count(name) != 0) {
      shell.Fail("voxa -o out.nrrd mean -i " + path, 1, {name, invalid.at(name)});
    } else if (isNrrd || name.rfind("mni_", 0) == 0) {
      shell.Succeed("voxa -o out.nrrd mean --radius 0 -i " + path);
      CHECK((shell.Samples("out.nrrd") == (isNrrd ? shell.Samples(path) : ReadWithItk(path).values)));
      if (refusedByItk.count(name) == 0) {
        CheckSameGeometry(ReadWithItk("out.nrrd").geometry, ReadWithItk(path).geometry, isNrrd ? 0 : 1e-15);
      }
    }
  }
  shell.Succeed("voxa -o out.nrrd -i " + (data / "volumes/CTHeadAxialDicom").string());
  const Picture twin = ReadWithItk(data / "volumes/CTHeadAxial.nhdr");
  CHECK((ReadWithItk("out.nrrd").values == twin.values));
  CheckSameGeometry(ReadWithItk("out.nrrd").geometry, twin.geometry, 1e-12);

  shell.Succeed("voxa -o out.nrrd -i " + (data / "volumes/WIP_dti_ax_601.nii.gz").string());
  const Values firstVolume = ReadWithItk(data / "volumes/WIP_dti_ax_601.nii.gz").values;
  const Values series = shell.Samples("out.nrrd");
  REQUIRE(series.size() == 16 * firstVolume.size());
  CHECK(std::equal(firstVolume.begin(), firstVolume.end(), series.begin()));
}

} // namespace voxa::testing
