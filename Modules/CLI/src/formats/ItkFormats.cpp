#include "formats/ItkFormats.h"

#include <itkMetaDataObject.h>
#include <itkMetaImageIO.h>
#include <itkPNGImageIO.h>
#include <itkTIFFImageIO.h>
#include <tiffio.h>

#include <algorithm>
#include <fstream>

#include "Messages.h"
#include "Process.h"
#include "formats/File.h"
#include "formats/ItkIo.h"
#include "formats/Payload.h"

namespace voxa::detail::cli {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kPngEnding = "IEND\xae\x42\x60\x82";

Source OpenThrough(const itk::ImageIOBase::Pointer& io, const fs::path& path) {
  return {"", ReadHeader(*io, path), [io](Image& image) { ReadSamples(*io, image); }};
}

/// None of MetaImage's own fields has an underscore, so such a key cannot be mistaken for one.
bool SuitsMetaImage(const std::string& key, const std::string& value) {
  const auto isPlain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
  };
  return key.find('_') != std::string::npos && std::all_of(key.begin(), key.end(), isPlain) &&
         key.size() < 250 && !value.empty() && value.size() < 250 &&
         value.find_first_of("\r\n") == std::string::npos;
}

/// What stands in the way of a format that has pictures of up to four channels, of these types.
std::string FindPictureObstacle(const Image& image, const std::vector<SampleType>& types) {
  const Image ordered = InItkOrder(image.WithoutSamples(), true);
  if (!ordered.axes.back().isSpatial || image.SamplesPerPixel() > 4) {
    return "a series, or more than four components; choose NRRD, NIfTI or MetaImage";
  }
  std::vector<std::string> names(types.size());
  std::transform(types.begin(), types.end(), names.begin(), [](SampleType type) { return TypeName(type); });
  return std::find(types.begin(), types.end(), image.type) != types.end()
             ? ""
             : TypeName(image.type) +
                   (" pixels, only " + Join(names, ", ") + "; end with the step cast --to TYPE");
}

} // namespace

Source OpenMetaImage(const fs::path& path) {
  const auto io = itk::MetaImageIO::New();
  Source source{"", ReadHeader(*io, path), [io](Image& image) {
                  // MetaIO only prints that it could not decompress.
                  if (const std::string printed = ReadSamples(*io, image); !printed.empty()) {
                    throw Error("its data is corrupt or truncated: " + printed.substr(0, printed.find('\n')));
                  }
                }};
  MetaImage& meta = *io->GetMetaImagePointer();
  const std::string dataName = meta.ElementDataFileName();
  const fs::path data = dataName == "LOCAL" ? path : path.parent_path() / dataName;
  if (meta.BinaryData() && dataName.rfind("LIST", 0) != 0 && dataName.find('%') == std::string::npos) {
    const Payload payload{meta.CompressedData() ? Encoding::Gzip : Encoding::Raw, 0, source.header.Bytes()};
    payload.RequireRoom(InContext(data.string(), [&] { return File(data, "rb"); }));
  }
  for (const std::string& key : io->GetMetaDataDictionary().GetKeys()) {
    std::string value;
    const bool isItks = key.rfind("ITK_", 0) == 0;
    if (!isItks && itk::ExposeMetaData(io->GetMetaDataDictionary(), key, value) &&
        value != "MET_MOD_UNKNOWN") {
      source.header.keyValues.emplace_back(key, value);
    }
  }
  return source;
}

Source OpenTiff(const fs::path& path) {
  // ITK's reader takes the pages before a break in their chain for the whole.
  const CapturedOutput unwanted;
  const std::unique_ptr<TIFF, void (*)(TIFF*)> tiff(TIFFOpen(path.c_str(), "r"), TIFFClose);
  if (!tiff) {
    throw Error("it is not a TIFF file, or it is truncated before its first page");
  }
  for (int pages = 1; TIFFLastDirectory(tiff.get()) == 0; ++pages) {
    if (TIFFReadDirectory(tiff.get()) == 0) {
      throw Error("it is truncated or corrupt after page " + std::to_string(pages));
    }
  }
  return OpenThrough(itk::TIFFImageIO::New(), path);
}

Source OpenPng(const fs::path& path) {
  // ITK's reader takes a bad signature for an empty image.
  const File file(path, "rb");
  if (!file.StartsWith("\x89PNG")) {
    throw Error("it is not a PNG file");
  }
  return OpenThrough(itk::PNGImageIO::New(), path);
}

fs::path WriteMetaImage(const Image& image, const std::string& extension, const Draft& draft,
                        bool /*compresses*/) {
  const auto io = itk::MetaImageIO::New();
  for (const auto& [key, value] : image.keyValues) {
    if (SuitsMetaImage(key, value)) {
      itk::EncapsulateMetaData(io->GetMetaDataDictionary(), key, value);
    }
  }
  const bool isDetached = extension == ".mhd";
  const fs::path data = isDetached ? draft.DataFile(".raw") : draft.Folder() / "image.mha";
  fs::path path = fs::path(data).replace_extension(extension);
  WriteThrough(*io, InItkOrder(image), path);

  // The header's last field names the data.
  std::ifstream header(path, std::ios::binary);
  std::string line;
  while (std::getline(header, line) && line.rfind("ElementDataFile", 0) != 0) {
  }
  const bool isWhole = header.good();
  RequireWritten(data, !isWhole
                           ? UINT64_MAX
                           : image.Bytes() + (isDetached ? 0 : static_cast<std::streamoff>(header.tellg())));
  return path;
}

fs::path WriteTiff(const Image& image, const std::string& /*extension*/, const Draft& draft,
                   bool /*compresses*/) {
  fs::path path = draft.Folder() / "image.tif";
  const auto io = itk::TIFFImageIO::New();
  io->SetCompressionToNoCompression();
  WriteThrough(*io, InItkOrder(image, true), path);
  RequireWritten(path, image.Bytes());
  return path;
}

fs::path WritePng(const Image& image, const std::string& /*extension*/, const Draft& draft,
                  bool /*compresses*/) {
  fs::path path = draft.Folder() / "image.png";
  const auto io = itk::PNGImageIO::New();
  io->SetUseCompression(true);
  // ITK's writer aborts where the disk is full, so a child process runs it. The ending shows how far it got.
  const Image ordered = InItkOrder(image, true);
  FindCrash(1, [&](std::size_t) { WriteThrough(*io, ordered, path); });
  const File file(path, "rb");
  file.Seek(file.Remaining() - std::min<std::uint64_t>(file.Remaining(), kPngEnding.size()));
  RequireWritten(path, file.StartsWith(kPngEnding) ? 0 : UINT64_MAX);
  return path;
}

std::string FindTiffObstacle(const Image& image) {
  return FindPictureObstacle(image, {SampleType::UInt8, SampleType::Int8, SampleType::UInt16,
                                     SampleType::Int16, SampleType::Float32});
}

std::string FindPngObstacle(const Image& image) {
  return image.Size()[2] > 1 ? "a 3-D image; --preview draws one"
                             : FindPictureObstacle(image, {SampleType::UInt8, SampleType::UInt16});
}

} // namespace voxa::detail::cli
