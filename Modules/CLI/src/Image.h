#pragma once

#include <nifti1.h>
#include <teem/nrrd.h>

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "voxa/detail/Operation.h"
#include "voxa/detail/Volume.h"

namespace voxa::detail::cli {

/// The types that files hold: those of PixelType, in its order, and two that no filter takes.
enum class SampleType { UInt8, Int8, UInt16, Int16, UInt32, Int32, Float32, Float64, UInt64, Int64 };

constexpr SampleType ToSampleType(PixelType type) {
  return static_cast<SampleType>(type);
}

constexpr bool IsWideInteger(SampleType type) {
  return type == SampleType::UInt64 || type == SampleType::Int64;
}

/// Calls `visitor` with a zero of the C++ type that `type` names.
template <typename Visitor>
decltype(auto) VisitSampleType(SampleType type, const Visitor& visitor) {
  if (IsWideInteger(type)) {
    return type == SampleType::Int64 ? visitor(std::int64_t{}) : visitor(std::uint64_t{});
  }
  return VisitPixelType(static_cast<PixelType>(type), visitor);
}

const char* TypeName(SampleType type);
std::size_t SampleBytes(SampleType type);

struct Axis {
  std::int64_t size = 1;
  bool isSpatial = false;
  std::string kind; ///< As NRRD spells it, such as "RGB-color" or "time"; empty if unknown.
  double step = 1;  ///< Between time points.
  int inNrrd = -1;  ///< Its place in the NRRD header that the image came with.

  /// Whether its values make up one pixel, rather than a series of images.
  bool HoldsComponents() const {
    return !isSpatial && !kind.empty() && kind != "list" && kind != "time" && kind != "domain" &&
           kind != "space";
  }
};

/// Of the spatial axes, in LPS. Those that an image lacks complete an orthonormal frame.
struct Geometry {
  std::array<double, 3> spacing{1, 1, 1};
  std::array<double, 3> origin{};
  Matrix direction{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
};

/// What a file holds: an array with one to three spatial axes, and any others among them. Copies share the
/// samples.
struct Image {
  SampleType type = SampleType::UInt8;
  std::vector<Axis> axes; ///< Fastest first.
  Geometry geometry;
  std::vector<std::pair<std::string, std::string>> keyValues;

  /// The header that it came with, if any. Writing the same format starts from that, and so loses nothing.
  std::shared_ptr<const Nrrd> nrrd;
  std::shared_ptr<const nifti_1_header> nifti;
  bool isRegridded = false;      ///< That header's geometry no longer holds.
  bool hasGradientTable = false; ///< It came with diffusion gradients in a file of their own.

  std::byte* samples = nullptr; ///< Null until they are read.
  std::shared_ptr<Memory> memory;

  int Dimension() const;
  Extent Size() const; ///< 1 along a spatial axis that it lacks.
  std::int64_t SampleCount() const;
  std::int64_t SamplesPerPixel() const { return SampleCount() / Box{{}, Size()}.Pixels(); }
  std::size_t Bytes() const { return SampleCount() * SampleBytes(type); }

  /// In samples, for each axis.
  std::vector<std::int64_t> Strides() const;

  /// Whether its geometry reaches beyond its own dimensions, as that of a slice in space does.
  bool NeedsThreeDimensions() const;

  /// Throws Error unless the sizes and the geometry make sense, and this machine could hold the samples.
  void Validate() const;

  Image WithoutSamples() const;

  /// Gives it new samples, uninitialised.
  void Allocate();
};

/// Of one of its scalar volumes, as a filter's input.
ImageFacts FactsOf(const Image& image);

/// Such as "256 x 256 x 128".
std::string DescribeSize(const Image& image);

} // namespace voxa::detail::cli
