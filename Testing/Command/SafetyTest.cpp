#include "Shell.h"

namespace voxa::testing {

TEST_CASE("Wrong usage gives status 2 and one line, before any work") {
  const Shell shell;
  const std::string voxa = "voxa -i $BRAIN -o out.nrrd ";
  for (const auto& [arguments, word] :
       std::map<std::string, std::string>{{"blur", "blur"},
                                          {"mean --sigma 2", "--sigma"},
                                          {"mean --radius -1", "radius"},
                                          {"mean --radius 1.5", "whole"},
                                          {"mean --radius 1,2", "3 axes"},
                                          {"mean --radius 1,2,3,4", "each axis"},
                                          {"mean --radius 1,", "number"},
                                          {"gaussian --sigma 1,5", "2 values"},
                                          {"gaussian --sigma nan", "nan"},
                                          {"gaussian --sigma 54", "recursive-gaussian"},
                                          {"recursive-gaussian --sigma 0", "above 0"},
                                          {"cast", "--to"},
                                          {"--type half", "half"},
                                          {"threshold --lower 2 --upper 1", "above"},
                                          {"correlate --weights 1,2", "27"},
                                          {"--backend cuda", "cuda"},
                                          {"--backend cpu --device 0", "--device"},
                                          {"--preview out.jpg", "png"},
                                          {"--format nii", "contradicts"},
                                          {"mean doctor", "alone"}}) {
    shell.Fail(voxa + arguments, 2, {word});
  }
  shell.Fail("voxa", 2, {"-i"});
  shell.Fail("voxa -i $BRAIN mean", 2, {"-o"});
  shell.Fail("voxa -i $BRAIN -o out.jpg", 2, {"out.jpg", "nii.gz"});
  shell.Fail(voxa + "--device 'no such card' mean", 1, {"OpenCL"});
  shell.Succeed(voxa + "gaussian --sigma 53.2,0,0");
  CHECK(shell.Info("out.nrrd")["nonFinite"] == 0);
  CHECK(shell.Info("out.nrrd")["mean"] > 10);
}

TEST_CASE("A damaged file gets one line with its name and the cause") {
  const Shell shell;
  shell.Run(R"(for e in nrrd nii nii.gz mha tif; do voxa -i $BRAIN -o good.$e; done
    voxa -i $BRAIN -o good.raw.nrrd --no-compression --preview good.png
    unu save -i $BRAIN -f nrrd -e bzip2 -o good.bz2.nrrd)");
  for (const std::string extension : {"nrrd", "raw.nrrd", "bz2.nrrd", "nii", "nii.gz", "mha", "tif", "png"}) {
    const std::string name = "bad." + extension;
    const std::string whole = ReadFile("good." + extension);
    for (const std::size_t length :
         {std::size_t{100}, whole.size() / 2, whole.size() - (extension == "tif" ? 400 : 3)}) {
      WriteFile(name, whole.substr(0, length));
      shell.Fail("voxa -o out.nrrd mean -i " + name, 1, {name, "truncated"});
    }
    if (extension == "nrrd" || extension == "bz2.nrrd" || extension == "nii.gz" || extension == "png") {
      WriteFile(name, std::string(whole).replace(whole.size() / 2, 4, "junk"));
      shell.Fail("voxa info " + name, 1, {name, "corrupt"});
    }
    WriteFile(name, std::string(1000, 'x'));
    shell.Fail("voxa info " + name, 1, {name});
    WriteFile(name, "");
    shell.Fail("voxa info " + name, 1, {name, "empty"});
  }
  shell.Fail("voxa info missing.nrrd", 1, {"missing.nrrd", "no such file"});
}

TEST_CASE("A header that claims too much is refused without touching that memory") {
  const Shell shell;
  // The limit on address space would turn an allocation into another message.
  const auto check = [&](const std::string& name, const std::string& contents, const std::string& cause) {
    WriteFile(name, contents);
    shell.Fail("ulimit -v 900000; voxa info " + name, 1, {name, cause});
  };
  const auto nrrd = [](const std::string& sizes, const std::string& encoding) {
    return "NRRD0004\ntype: uchar\ndimension: 3\nsizes: " + sizes + "\nencoding: " + encoding + "\n\n1234";
  };
  for (const std::string encoding : {"raw", "gzip", "text", "hex"}) {
    check("a.nrrd", nrrd("1000 1000 1000", encoding), "claims 1000000000 bytes");
  }
  check("a.nrrd", nrrd("100000 100000 100000", "raw"), "memory");
  check("a.nrrd", nrrd("4294967296 4294967296 2", "raw"), "header");
  check("a.mha",
        "NDims = 3\nDimSize = 1000 1000 1000\nElementType = MET_UCHAR\nBinaryData = True\nElementDataFile = "
        "LOCAL\n1",
        "claims 1000000000 bytes");
  check("a.nhdr", "NRRD0004\ntype: uchar\ndimension: 1\nsizes: 1\nencoding: raw\ndata file: gone.raw\n",
        "gone.raw");
}

TEST_CASE("An output that cannot be written is found before the pixels are read") {
  const Shell shell;
  shell.Succeed("head -c 200000 $BRAIN >cut.nrrd; touch file");
  shell.Fail("voxa -i cut.nrrd -o nowhere/out.nrrd mean", 1, {"cannot write nowhere/out.nrrd", "no folder"});
  shell.Fail("voxa -i cut.nrrd -o file/ mean", 1, {"cannot write into file/"});
  shell.Fail("voxa -i cut.nrrd -o out.nrrd --preview nowhere/out.png", 1, {"cannot write nowhere/out.png"});
}

TEST_CASE("A full disk leaves the old output as it was") {
  const Shell shell;
  shell.Succeed(
      "unu convert -i $BRAIN -t uchar | unu 1op rand -t float -s 1 | unu quantize -b 8 | unu reshape -s 1024 "
      "992 -o in.nrrd");
  for (const std::string extension : {"nrrd", "nhdr", "nii", "nii.gz", "mha", "mhd", "tif", "png"}) {
    WriteFile("out." + extension, "old");
    for (const std::string kibibytes : {"1", "500", "991"}) {
      shell.Fail(Join({"ulimit -f", kibibytes, "; voxa -i in.nrrd -o", "out." + extension}), 1,
                 {"cannot write out." + extension});
    }
  }
}

TEST_CASE("An interrupt leaves nothing behind") {
  const Shell shell;
  for (const auto& [name, status] : {std::pair("INT", "130"), {"TERM", "143"}}) {
    // Job control keeps the shell from ignoring SIGINT. The filter would run for minutes.
    const Outcome run = shell.Run(
        std::string(
            R"(set -m; voxa -i $BRAIN -o out.nrrd --backend cpu $(yes 'mean --radius 500' | head -1000) &
      until compgen -G '.voxa-*' >/dev/null; do kill -0 $!; sleep 0.01; done; kill -)") +
        name + " $!; wait $! || echo $?; ls -A");
    CHECK(run.out == std::string(status) + "\n");
  }
}

TEST_CASE("Reading and writing one path is safe, and spares other files' data") {
  const Shell shell;
  WriteNrrd("in.nrrd", "float", {3, 1}, {0, 3, 6});
  for (const std::string name : {"a.nrrd", "b.nhdr", "c.mhd", "d.nii.gz"}) {
    shell.Succeed("f=" + name +
                  "; voxa -i in.nrrd -o $f; chmod 640 $f; voxa -i $f -o $f mean; [ $(stat -c %a $f) = 640 ]");
    CHECK(ReadWithItk(name).values == Values{1, 3, 5});
  }
  shell.Succeed(
      "voxa -i c.mhd -o c.nhdr --no-compression shift-scale --scale 2; ln -s a.nrrd link.nrrd; "
      "voxa -i in.nrrd -o link.nrrd; [ -L link.nrrd ]");
  CHECK(ReadWithItk("c.mhd").values == Values{1, 3, 5});
  CHECK(shell.Samples("c.nhdr") == Values{2, 6, 10});
  CHECK(shell.Samples("a.nrrd") == Values{0, 3, 6});
  CHECK(shell.Succeed("LC_ALL=C ls -A | xargs") ==
        "a.nrrd b.nhdr b.raw.gz c-2.raw c.mhd c.nhdr c.raw d.nii.gz in.nrrd link.nrrd\n");
}

TEST_CASE("Many inputs mirror their folders, and a bad one stops no other") {
  const Shell shell;
  WriteNrrd("study/a/t1.nrrd", "float", {3, 1}, {0, 3, 6});
  WriteFile("study/b/t1.nrrd", "junk");
  WriteNrrd("study/c/deep/t1.nrrd", "float", {3, 1}, {3, 6, 9});
  const std::string voxa = "voxa -i study/[ab]/t1.nrrd study/c/deep/t1.nrrd -o out --format nii.gz ";
  const Outcome run = shell.Run(voxa + "mean");
  CHECK(run.status == 1);
  CHECK_THAT(run.err, Contains("study/b/t1.nrrd"));
  CHECK(ReadWithItk("out/a/t1.nii.gz").values == Values{1, 3, 5});
  CHECK(ReadWithItk("out/c/deep/t1.nii.gz").values == Values{4, 6, 8});

  CHECK_THAT(shell.Succeed("cp study/a/t1.nrrd study/b; " + voxa + "--skip-existing"),
             Contains("out/a/t1.nii.gz: skipped"));
  CHECK(ReadWithItk("out/a/t1.nii.gz").values == Values{1, 3, 5});
  CHECK(ReadWithItk("out/b/t1.nii.gz").values == Values{0, 3, 6});

  shell.Succeed("cd study/a; voxa -i t1.nrrd -o t1.mha; mkdir new; cp t1.nrrd new");
  shell.Fail("voxa -i study/a/t1.* -o other --format nii", 2, {"t1.mha", "t1.nrrd", "collide"});
  shell.Fail("voxa -i study/a/t1.nrrd study/a/new/t1.nrrd -o study/a/new", 2, {"collide with the input"});
  shell.Fail("voxa -i study/a/t1.* -o one.nrrd", 2, {"folder"});
}

} // namespace voxa::testing
