#include "Targets.h"

#include <isa-l/crc.h>

#include <stdexcept>

#include "Filters/pointwise/Parser.h"
#include "Formats.h"
#include "dicom/Dicom.h"
#include "dicom/datasets/Helper.h"
#include "dicom/pixels/Pixels.h"
#include "dicom/series/Series.h"
#include "files/File.h"
#include "transforms/StoredTransform.h"
#include "voxa/detail/Error.h"

namespace voxa::fuzz {
namespace fs = std::filesystem;
using namespace detail::formats;
namespace {

constexpr std::size_t kMostBytes = 1 << 20; // Larger images take time, and reach no other code.

/// Has the writers take whatever header was read. They may refuse it, but must not write what cannot be read.
void WriteAgain(const Image& image, const fs::path& file) {
  const std::array extensions = {".nrrd", ".nii", ".mha", ".tif", ".png"};
  const fs::path copy =
      (file.parent_path() / "copy").concat(extensions[fs::file_size(file) % extensions.size()]);
  try {
    WriteImage(image, copy, {/*compresses=*/false});
  } catch (const detail::Error& error) {
    if (std::string_view(error.what()).find("does not read back") != std::string_view::npos) {
      throw std::logic_error(copy.filename().string() + ": " + error.what());
    }
  }
}

void ReadImage(const fs::path& file) {
  const Source source = OpenImage(file, {});
  if (source.header.Bytes() <= kMostBytes) {
    WriteAgain(source.Read(), file);
  }
}

/// Mends each chunk's checksum first, or libpng would refuse nearly every mutation.
void ReadPng(const fs::path& path) {
  std::string text = ReadFile(path);
  auto* const bytes = reinterpret_cast<std::uint8_t*>(text.data());
  for (std::size_t chunk = 8; chunk + 12 <= text.size();) {
    std::size_t length = 0;
    for (int byte = 0; byte < 4; ++byte) {
      length = length << 8 | bytes[chunk + byte];
    }
    if (chunk + 12 + length > text.size()) {
      break;
    }
    const std::uint32_t checksum = crc32_gzip_refl(0, bytes + chunk + 4, length + 4);
    chunk += 12 + length;
    for (int byte = 0; byte < 4; ++byte) {
      bytes[chunk - 1 - byte] = static_cast<std::uint8_t>(checksum >> 8 * byte);
    }
  }
  File file(path, "wb");
  file.Write(text);
  file.Close();
  ReadImage(path);
}

/// Takes the steps of OpenDicom for the file's folder, but with one helper program for all inputs.
void ReadDicom(const fs::path& first) {
  static dicom::Helper helper;
  std::vector<dicom::Frame> frames;
  for (const fs::path& file : fs::directory_iterator(first.parent_path())) {
    if (LooksLikeDicom(file)) {
      const std::vector<dicom::Frame> own = dicom::DescribeFrames(helper.ReadHeader(file), file, "");
      frames.insert(frames.end(), own.begin(), own.end());
    }
  }
  if (frames.empty()) {
    return;
  }
  dicom::Stack stack = dicom::StackFrames(dicom::ChooseSeries(std::move(frames), {/*series=*/"1"}));
  Image image = stack.header;
  image.Validate();
  const dicom::PixelReader pixels(std::move(stack));
  if (image.Bytes() <= kMostBytes) {
    image.Allocate();
    pixels.Fill(image);
    WriteAgain(image, first);
  }
}

/// An engine trusts that each term reads only earlier ones, and only images that there are.
void ReadExpression(const fs::path& file) {
  const detail::ParsedExpression parsed = detail::ParseExpression(ReadFile(file), {"b", "m"});
  const auto& entries = parsed.formula.Entries();
  for (std::size_t term = 1; term < entries.size(); ++term) {
    const auto [kind, operands, constant] = entries[term];
    const bool isPixel = kind == detail::Formula::Kind::Pixel;
    const std::size_t limit = isPixel ? parsed.images.size() + 1 : term;
    if (static_cast<std::size_t>(*std::max_element(operands.begin(), operands.end())) >= limit) {
      throw std::logic_error("a term reads what is not there");
    }
  }
}

} // namespace

const std::vector<Target>& AllTargets() {
  static const std::vector<Target> targets = {
      {"dicom", "image.dcm", ReadDicom},
      {"expression", "expression.txt", ReadExpression},
      {"matlab-transforms", "image.mat", [](const fs::path& file) { ReadMatlabTransforms(file); }},
      {"metaimage", "image.mha", ReadImage},
      {"nifti", "image.nii", ReadImage},
      {"nifti-gzip", "image.nii.gz", ReadImage},
      {"nifti-pair", "image.hdr", ReadImage},
      {"nrrd", "image.nrrd", ReadImage},
      {"png", "image.png", ReadPng},
      {"sidecars", "image.nii", ReadImage}, // Its seeds are those that have sidecars.
      {"text-transforms", "image.tfm", [](const fs::path& file) { ReadTextTransforms(file); }},
      {"tiff", "image.tif", ReadImage}};
  return targets;
}

} // namespace voxa::fuzz
