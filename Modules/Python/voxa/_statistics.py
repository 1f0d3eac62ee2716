"""The statistics of an image's values."""

import dataclasses
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _containers, _core, _device_image, _inputs, _runtime, _second_images
from ._attachments import PairedImage
from ._checks import numbers_in
from ._layout import Layout
from ._request import Device, Request
from ._running import Running, check
from ._tensors.libraries import library_of


@dataclasses.dataclass(frozen=True, kw_only=True)
class Statistics:
    """Of the values that are not NaN, as NumPy defines them. With none, the sum is 0 and the rest NaN."""

    count: int
    nan_count: int
    """How many values were left out."""
    min: float
    max: float
    mean: float
    std: float
    """The root of the mean squared distance from the mean."""
    sum: float
    percentiles: list[float]
    """Exact, and in the order asked."""


def statistics(
    image: Any,
    mask: Any = None,
    percentiles: ArrayLike | None = None,
    *,
    channel_axis: int | Sequence[int] | None = None,
    backend: Literal["auto", "opencl", "cpu"] = "auto",
    device: Device = None,
) -> Statistics:
    """Measures all the values of an image together, whatever channels it has.

    Parameters
    ----------
    image : array, Dask array, tensor, Image, DeviceImage, or a nibabel, SimpleITK or ITK image
        A Dask array is computed now, a chunk at a time: once, and up to six more times for percentiles.
    mask : the same, optional
        Only the pixels where it is neither 0 nor NaN count. It has one volume, or as many as the image.
    percentiles : numbers from 0 to 100, optional
    channel_axis : int | Sequence[int], optional
        The axes that a mask of one volume lacks. For an array they are by default all but the last three.
    backend : 'auto', 'opencl' or 'cpu'
        With any but 'auto', it runs there or raises RuntimeError.
    device : int, str or DeviceInfo, optional
        As for a filter.
    """
    wanted = [] if percentiles is None else numbers_in("percentiles", percentiles).ravel().tolist()
    if not _inputs.has_layout(image):
        if np.ndim(image) == 1:
            image, mask = (None if array is None else _as_row(array) for array in (image, mask))
        if channel_axis is None and np.ndim(image) > 3:
            channel_axis = range(np.ndim(image) - 3)
    pixels, layout = _inputs.unpack(image, None, channel_axis)
    request = Request.of(backend, device, pixels)
    paired = None if mask is None else _second_images.fitting("mask", mask, layout)

    if _containers.is_dask_array(pixels):
        from ._dask import survey

        found = survey.measure(pixels, layout, paired, wanted, request)
    elif paired is not None and _containers.is_dask_array(paired.pixels):
        raise TypeError("mask is a Dask array, but image is none; make both Dask arrays")
    else:
        series, core_mask = _as_they_lie(pixels, layout, paired)
        with Running():
            found, runs = _core.measure(series, core_mask, wanted, request.to_core(), check)
        _runtime.record(runs, pixels)
    return Statistics(**{name: getattr(found, name) for name in Statistics.__annotations__})


def _as_row(values: Any) -> Any:
    return values[None] if library_of(values) else np.expand_dims(values, 0)


def _as_they_lie(
    pixels: Any, layout: Layout, mask: PairedImage | None
) -> tuple[_core.Series, _core.PairedImage | None]:
    """The order of the pixels does not matter here, so an array in Fortran order is not copied."""
    if isinstance(pixels, _device_image.DeviceImage):
        return pixels._series, None if mask is None else mask.to_core()
    may_turn = mask is None or (
        isinstance(mask.pixels, np.ndarray) and mask.layout.grid.size == layout.grid.size
    )
    order = slice(None, None, -1 if pixels.flags.fnc and may_turn else 1)
    series = _arrays.to_series(pixels, layout.axes_from_x[order])
    return series, None if mask is None else mask.to_core(mask.layout.axes_from_x[order])
