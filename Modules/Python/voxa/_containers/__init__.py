"""Takes pixels and geometry out of each kind of array and image."""

import sys
from typing import Any

import numpy as np

from .._checks import channel_axes_in, numbers_in, unmasked
from .._image import Image
from .._layout import ARRAYS, Grid, Layout
from . import itk_images, nibabel_images, voxa_images

# With these directions, physical coordinates and vectors come in the order of the array's axes.
_EXCHANGE = {2: ((0.0, 1.0), (1.0, 0.0)), 3: ((0.0, 0.0, 1.0), (0.0, 1.0, 0.0), (1.0, 0.0, 0.0))}


def is_dask_array(image: object) -> bool:
    return "dask.array" in sys.modules and isinstance(image, sys.modules["dask.array"].Array)


def is_image(image: object) -> bool:
    """Whether it has geometry of its own."""
    return isinstance(image, Image) or itk_images.is_image(image) or nibabel_images.is_image(image)


def unpack(
    image: Any, spacing: object, channel_axis: object, *, needs_pixels: bool = True
) -> tuple[Any, Layout]:
    """The pixels as a NumPy or Dask array, not copied, and their layout."""
    if not is_image(image):
        return _unpack_array(image, spacing, channel_axis)
    if spacing is not None:
        raise ValueError(
            "spacing describes an array, but this image has its own (resample takes new_spacing)"
        )
    if isinstance(image, Image):
        return voxa_images.unpack(image, channel_axis)
    if nibabel_images.is_image(image):
        return nibabel_images.unpack(image, channel_axis, needs_pixels)
    return itk_images.unpack(image, channel_axis)


def _unpack_array(image: Any, spacing: object, channel_axis: object) -> tuple[Any, Layout]:
    if is_dask_array(image):
        unmasked(image._meta)
    if not hasattr(image, "__array__") and not isinstance(image, list | tuple | memoryview):
        raise TypeError(
            f"image must be an array, or a Voxa, nibabel, SimpleITK or ITK image, not {type(image).__name__}"
        )
    try:
        pixels = image if is_dask_array(image) else unmasked(image)
    except ValueError as error:
        raise ValueError(f"image is not an array: {error}") from None

    channel_axes = channel_axes_in(channel_axis, pixels.ndim)
    size = [length for axis, length in enumerate(pixels.shape) if axis not in channel_axes][::-1]
    grid = Grid(tuple(size), _spacing(spacing, len(size)), (0.0,) * len(size), _EXCHANGE[len(size)])
    return pixels, Layout.of(ARRAYS, pixels, channel_axes, grid)


def _spacing(spacing: object, dimension: int) -> tuple[float, ...]:
    if spacing is None:
        return (1.0,) * dimension
    values = numbers_in("spacing", spacing)
    if values.shape not in ((), (1,), (dimension,)):
        raise ValueError(f"spacing must be one number, or one for each of {dimension} axes, not {spacing!r}")
    if not all(0 < value < np.inf for value in values.flat):
        raise ValueError(f"spacing must be finite and above 0, not {spacing!r}")
    return tuple(float(value) for value in np.broadcast_to(values, dimension)[::-1])
