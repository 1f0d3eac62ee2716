#pragma once

#include <nanobind/ndarray.h>

#include "Bindings.h"
#include "voxa/detail/Volume.h"

/// Python's `Volume` is a MirroredVolume that never changes, so any threads may share it. While its pixels
/// are on the device it has no host buffer at all.
namespace voxa::detail::python {

using Buffer = nb::ndarray<nb::c_contig, nb::device::cpu>;
using ConstBuffer = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;

/// Borrows the buffer. Throws Error unless it has exactly the bytes of these pixels.
Volume VolumeIn(const Buffer& buffer, PixelFormat format, const Box& box);

/// The same, but it keeps the buffer alive.
MirroredVolume View(const ConstBuffer& buffer, PixelFormat format, const Box& box);

/// A copy that a run may download into.
MirroredVolume WithHostBuffer(MirroredVolume volume);

/// The device's copy alone.
MirroredVolume WithoutHostBuffer(const MirroredVolume& volume);

} // namespace voxa::detail::python
