#pragma once

#include <itkImageFileReader.h>
#include <itkImageFileWriter.h>

#include <filesystem>
#include <random>
#include <stdexcept>
#include <string>

// Reading and writing for the examples. Nothing here is particular to Voxa.

/// ITK's messages run to several lines, and the last has the cause.
inline std::string Cause(const itk::ExceptionObject& error) {
  std::string text = error.GetDescription();
  text.erase(text.find_last_not_of(" \n") + 1);
  return text.substr(text.rfind('\n') + 1);
}

/// Refuses what ITK would silently merge or crop to fit a scalar volume.
template <typename TImage>
typename TImage::Pointer ReadVolume(const std::string& path) {
  const auto refusal = [&](const std::string& why) {
    return std::runtime_error("cannot read " + path + ": " + why);
  };
  if (!std::filesystem::is_regular_file(path)) {
    throw refusal("there is no such file");
  }
  const auto io = itk::ImageIOFactory::CreateImageIO(path.c_str(), itk::IOFileModeEnum::ReadMode);
  if (!io || std::string(io->GetNameOfClass()) != "NrrdImageIO") {
    throw refusal("it is not a NRRD file");
  }
  try {
    const auto reader = itk::ImageFileReader<TImage>::New();
    reader->SetImageIO(io);
    reader->SetFileName(path);
    reader->UpdateOutputInformation();
    const auto values =
        io->GetImageSizeInComponents() / reader->GetOutput()->GetLargestPossibleRegion().GetNumberOfPixels();
    if (values != 1) {
      throw refusal("it has " + std::to_string(values) + " components or time points for each pixel, not 1");
    }
    reader->Update();
    return reader->GetOutput();
  } catch (const itk::ExceptionObject& error) {
    throw refusal("it is truncated or damaged: " + Cause(error));
  }
}

/// Writes into a new folder first, so that a failure leaves no partial file and spoils no old one.
template <typename TImage>
void WriteVolume(const TImage* image, const std::string& path) {
  namespace fs = std::filesystem;
  const fs::path target = fs::absolute(path);
  const fs::path draft = target.parent_path() / (".draft-" + std::to_string(std::random_device()()));
  std::string failure;
  try {
    if (target.extension() != ".nrrd" && target.extension() != ".nhdr") {
      throw std::runtime_error("its name must end in .nrrd or .nhdr");
    }
    fs::create_directory(draft);
    itk::WriteImage(image, (draft / target.filename()).string(), true);
    for (const fs::directory_entry& file : fs::directory_iterator(draft)) {
      fs::rename(file, target.parent_path() / file.path().filename());
    }
  } catch (const itk::ExceptionObject& error) {
    failure = Cause(error);
  } catch (const fs::filesystem_error& error) {
    failure = error.code().message();
  } catch (const std::runtime_error& error) {
    failure = error.what();
  }
  std::error_code ignored;
  fs::remove_all(draft, ignored);
  if (!failure.empty()) {
    throw std::runtime_error("cannot write " + path + ": " + failure);
  }
}
