#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "voxa/detail/Box.h"
#include "voxa/detail/PixelType.h"

namespace voxa::detail {

/// Memory that a back end allocated, and frees on destruction.
class Memory {
public:
  Memory() = default;
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  virtual ~Memory() = default;
};

/// A box of pixels, densely stored, on the host or on a device. Copies share the pixels.
struct Volume {
  PixelFormat format;
  Box box;
  std::byte* host = nullptr;      ///< Null on a device.
  std::shared_ptr<Memory> memory; ///< Null where the caller owns the pixels.

  std::size_t Bytes() const { return box.Pixels() * format.Bytes(); }
  std::size_t ByteOffset(const Extent& index) const { return box.Offset(index) * format.Bytes(); }
  std::byte* At(const Extent& index) const { return host + ByteOffset(index); }
};

/// An image's host buffer, with the device's copy of it while there is one to trust.
struct MirroredVolume {
  Volume host;
  std::shared_ptr<Memory> device;
  bool hostIsStale = false; ///< The device holds the only copy.

  Volume OnDevice() const { return {host.format, host.box, nullptr, device}; }
};

/// The size of a buffer for `box`, as a number that cannot overflow.
double BytesOf(PixelFormat format, const Box& box);

/// The same. Throws OutOfHostMemory, with that size, if this machine cannot hold it.
std::size_t CheckedHostBytes(PixelFormat format, const Box& box);

/// Such as "1.5 GiB".
std::string DescribeBytes(double bytes);

} // namespace voxa::detail
