#include "Shell.h"

#include <itkImageFileReader.h>
#include <itkMetaImageIO.h>
#include <itkNiftiImageIO.h>
#include <itkNrrdImageIO.h>
#include <itkPNGImageIO.h>
#include <itkTIFFImageIO.h>
#include <sys/wait.h>

#include <fstream>
#include <iomanip>
#include <map>
#include <numeric>
#include <sstream>

#include "Images.h"

namespace voxa::testing {
namespace fs = std::filesystem;
namespace {

std::map<fs::path, std::string> FolderContents() {
  std::map<fs::path, std::string> contents;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(".")) {
    contents[entry] =
        entry.is_regular_file() ? std::to_string(std::hash<std::string>()(ReadFile(entry))) : "";
  }
  return contents;
}

} // namespace

Shell::Shell() {
  fs::create_directory(m_Folder.path / "work");
  fs::current_path(m_Folder.path / "work");
}

Shell::~Shell() {
  std::error_code ignored;
  fs::current_path(m_Before, ignored);
}

Outcome Shell::Run(const std::string& script) const {
  WriteFile("../script", "set -eo pipefail; export PATH='" VOXA_PROGRAMS "':$PATH; unu() { '" VOXA_UNU
                         "' \"$@\"; }\n"
                         "SOURCE='" VOXA_SOURCE "' BRAIN='" VOXA_SOURCE "/Data/brain_t1.nrrd'\n" +
                             script);
  const int status = std::system("bash ../script >../out 2>../err </dev/null");
  return {WEXITSTATUS(status), ReadFile(m_Folder.path / "out"), ReadFile(m_Folder.path / "err")};
}

std::string Shell::Succeed(const std::string& script) const {
  const Outcome outcome = Run(script);
  INFO(script << '\n' << outcome.out);
  REQUIRE_THAT(outcome.err.substr(0, 500), Catch::Equals(""));
  REQUIRE(outcome.status == 0);
  return outcome.out;
}

void Shell::Fail(const std::string& script, int status, const std::vector<std::string>& words) const {
  const auto before = FolderContents();
  const Outcome outcome = Run(script);
  INFO(script << '\n' << outcome.err);
  CHECK(outcome.status == status);
  CHECK(std::count(outcome.err.begin(), outcome.err.end(), '\n') == 1);
  for (const std::string& word : words) {
    CHECK_THAT(outcome.err, Contains(word));
  }
  CHECK(FolderContents() == before);
}

Values Shell::Samples(const std::string& file) const {
  const std::string all =
      Succeed("unu convert -i '" + file + "' -t double 2>/dev/null | unu save -f nrrd -e raw | unu data -");
  Values values(all.size() / sizeof(double));
  all.copy(reinterpret_cast<char*>(values.data()), all.size());
  return values;
}

nlohmann::json Shell::Info(const std::string& file) const {
  return nlohmann::json::parse(Succeed("voxa info " + file + " --json"));
}

void WriteFile(const fs::path& path, const std::string& contents) {
  fs::create_directories(fs::absolute(path).parent_path());
  REQUIRE(std::ofstream(path, std::ios::binary) << contents);
}

std::string ReadFile(const fs::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

void WriteNrrd(const std::string& path, const std::string& type, const std::vector<int>& sizes,
               const Values& values, const std::string& fields) {
  std::ostringstream text;
  text << "NRRD0005\ntype: " << type << "\ndimension: " << sizes.size() << "\nsizes:";
  for (const int size : sizes) {
    text << ' ' << size;
  }
  text << "\nencoding: text\n" << fields << '\n' << std::setprecision(17);
  for (const double value : values) {
    text << value << '\n';
  }
  WriteFile(path, text.str());
}

std::string Join(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) {
    text += word + " ";
  }
  return text;
}

Values Ramp(int count) {
  Values values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

Picture ReadWithItk(const std::string& path) {
  const auto reader = itk::ImageFileReader<itk::VectorImage<double, 3>>::New();
  const std::vector<itk::ImageIOBase::Pointer> formats = {itk::NrrdImageIO::New(), itk::NiftiImageIO::New(),
                                                          itk::MetaImageIO::New(), itk::PNGImageIO::New(),
                                                          itk::TIFFImageIO::New()};
  const auto format = std::find_if(formats.begin(), formats.end(),
                                   [&](const auto& io) { return io->CanReadFile(path.c_str()); });
  REQUIRE(format != formats.end());
  reader->SetImageIO(*format);
  reader->SetFileName(path);
  reader->Update();
  return ToPicture(*reader->GetOutput());
}

} // namespace voxa::testing
