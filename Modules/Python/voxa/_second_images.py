"""Checks the arguments that are images or transforms, and puts them in the space of the filtered image."""

from dataclasses import replace
from typing import Any

import numpy as np

from . import _containers, _core, _device_image, _inputs
from ._attachments import Affine, PairedImage, SecondImage, Transform, Transforms
from ._checks import numbers_in
from ._containers import itk_transforms
from ._job import in_callers_order
from ._layout import Layout


def image_in(name: str, value: Any, parameter: _core.Parameter, layout: Layout) -> SecondImage:
    pixels, other = _unpack(name, value, layout, needs_pixels=parameter.kind is not _core.Kind.GRID)
    factor = _core.unit_factor(other.container.unit, layout.container.unit) or 1.0
    if parameter.kind is _core.Kind.GRID:
        pixels = None
    elif _containers.is_dask_array(pixels):
        raise TypeError(f"{name} is read whole, and so cannot be a Dask array")
    elif factor != 1 or not _device_image.is_one_volume(pixels):
        try:
            pixels = np.asarray(pixels)
            pixels = other.container.displacements(pixels) if parameter.is_field else pixels
        except RuntimeError as error:
            raise ValueError(f"{name}: {error}") from None
        pixels = other.as_vectors(pixels)
    return SecondImage(other.grid, pixels, other.container, factor)


def paired_in(name: str, value: Any, layout: Layout, *, has_any_grid: bool = False) -> PairedImage:
    """An array has the filtered image's grid. With as many axes, it has its channel axes too."""
    try:
        if _inputs.has_layout(value):
            pixels, other = _inputs.unpack(value, None, None)
        else:
            if layout.container.indexes_from_x and np.ndim(value) <= layout.grid.dimension:
                value = value.T if hasattr(value, "T") else np.transpose(value)
            elif layout.container.indexes_from_x:
                raise TypeError("beside a nibabel image, an array may have only the spatial axes")
            has_channels = np.ndim(value) == len(layout.shape)
            pixels, other = _inputs.unpack(value, None, layout.channel_axes if has_channels else None)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name}: {error}") from None

    if not other.container.counts_from_x and other.grid.dimension == layout.grid.dimension:
        has_spacing = isinstance(value, _device_image.DeviceImage) and not layout.container.counts_from_x
        spacing = other.grid.spacing if has_spacing else layout.grid.spacing
        grid = replace(layout.grid, size=other.grid.size, spacing=spacing)
        return PairedImage(replace(other, grid=grid), pixels)
    if other.container.counts_from_x and not layout.container.counts_from_x and not has_any_grid:
        raise TypeError(f"{name} has geometry, which an array lacks; give the array of its pixels")
    return PairedImage(other, pixels, _core.unit_factor(other.container.unit, layout.container.unit) or 1.0)


def fitting(name: str, value: Any, layout: Layout) -> PairedImage:
    """As paired_in(), and checked against the image's grid and volumes."""
    paired = paired_in(name, value, layout)
    try:
        replace(paired, pixels=None).to_core().require_fit(name, layout.grid.to_core(), layout.contents())
    except ValueError as error:
        raise ValueError(in_callers_order(str(error), layout)) from None
    return paired


def transforms_in(name: str, value: Any, parameter: _core.Parameter, layout: Layout) -> Transforms:
    """A list is one matrix if its first item is a row of numbers, and otherwise several transforms."""
    first = value[0] if isinstance(value, list | tuple) and value else 0
    is_several = itk_transforms.is_transform(first) or _containers.is_image(first) or _axes_of(first) > 1
    return Transforms(
        [_transform_in(name, part, parameter, layout) for part in (value if is_several else [value])]
    )


def _axes_of(value: Any) -> int:
    return (
        1 + _axes_of(value[0])
        if isinstance(value, list | tuple) and value
        else len(getattr(value, "shape", ()))
    )


def _transform_in(
    name: str, value: Any, parameter: _core.Parameter, layout: Layout
) -> Transform | SecondImage:
    dimension = layout.grid.dimension
    if itk_transforms.is_transform(value):
        if not layout.container.counts_from_x:
            raise TypeError(f"{name} works in x, y, z, so the image must have geometry, which an array lacks")
        return Transform(itk_transforms.dimension_of(value), itk_transforms.moves_of(value))

    if _containers.is_image(value) or len(getattr(value, "shape", ())) > 2:
        return image_in(name, value, parameter, layout)

    matrix = numbers_in(name, value)
    if matrix.shape == (dimension + 1,) * 2 and np.allclose(matrix[-1], np.eye(dimension + 1)[-1], 0, 1e-12):
        matrix = matrix[:-1]
    if matrix.shape != (dimension, dimension + 1) or not np.isfinite(matrix).all():
        raise ValueError(
            f"{name} must be a finite affine matrix of {dimension} or {dimension + 1} rows and "
            f"{dimension + 1} columns, a displacement field, or a SimpleITK or ITK transform"
        )
    return Transform(dimension, [Affine(matrix[:, :-1], matrix[:, -1])])


def _unpack(name: str, value: Any, layout: Layout, needs_pixels: bool) -> tuple[Any, Layout]:
    """An array has the filtered image's spacing. Any axes beyond the spatial ones come last."""
    try:
        if isinstance(value, _device_image.DeviceImage):
            pixels, other = value, _device_image.layout_of(value, None, None)
        elif _containers.is_image(value):
            pixels, other = _containers.unpack(value, None, None, needs_pixels=needs_pixels)
        else:
            channel_axes = list(range(layout.grid.dimension, np.ndim(value)))
            pixels, other = _inputs.unpack(value, layout.grid.spacing[::-1], channel_axes, as_vectors=True)
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name}: {error}") from None
    if other.container.counts_from_x != layout.container.counts_from_x:
        raise TypeError(f"{name} and image must both be arrays, or both images")
    return pixels, other
