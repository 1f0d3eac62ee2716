"""Between the axes of a header, which are in a file's order, and those of an Image's array.

The array has any series first, then z, y and x, and then any components, whatever the file's order is.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core

SERIES = ("time", "list")
_COMPONENTS = (
    *("channel", "RGB-color", "RGBA-color", "complex", "vector", "covariant-vector"),
    *("2D-symmetric-matrix", "3D-symmetric-matrix"),
)


def order_of(header: _core.Header) -> list[int]:
    """The header's index of each of the array's axes."""
    names = _names_in_file_order(header)

    def group(index: int) -> int:
        return 0 if names[index] in SERIES else 1 if names[index] in ("x", "y", "z") else 2

    return sorted(reversed(range(len(names))), key=group)


def names_of(header: _core.Header) -> tuple[str, ...]:
    names = _names_in_file_order(header)
    return tuple(names[index] for index in order_of(header))


def _names_in_file_order(header: _core.Header) -> list[str]:
    names, spatial = [], list("xyz"[: header.dimension])
    for axis in header.axes:
        if axis.is_spatial:
            names.append(spatial.pop(0))
        elif axis.holds_components or axis.kind == "time":
            names.append(axis.kind)
        else:
            names.append("channel" if not axis.kind and spatial else "list")
    return names


def set_names(header: _core.Header, names: Sequence[str]) -> None:
    """Gives the header these axes. Those that it has already keep what is known of them."""
    names = tuple(names)
    if names == (before := names_of(header) if header.axes else ()):
        return
    axes = header.axes
    known = dict(zip(before, (axes[index] for index in order_of(header)), strict=True))
    for name in names:
        if name not in (allowed := ("x", "y", "z", *SERIES, *_COMPONENTS)) and name not in known:
            raise ValueError(f"axes has {name!r}, which is none of {', '.join(allowed)}")
    spatial = [name for name in names if name in ("x", "y", "z")]
    if spatial in (["x"], ["y", "x"], ["z", "y", "x"]):
        header.axes = [known.pop(name, _new_axis(name)) for name in reversed(names)]
    if names != names_of(header):
        raise ValueError(f"axes must have any time or list, then z, y and x, then any others; not {names}")


def _new_axis(name: str) -> _core.Axis:
    axis = _core.Axis()
    axis.is_spatial = name in ("x", "y", "z")
    axis.kind = "" if axis.is_spatial or name == "channel" else name
    return axis


def set_layout(header: _core.Header, array: NDArray[Any]) -> None:
    """Gives the header the array's sizes and type."""
    axes = header.axes
    if array.ndim != len(axes):
        raise ValueError(f"the array has the shape {array.shape}, but axes is {names_of(header)}")
    for index, length in zip(order_of(header), array.shape, strict=True):
        header.is_regridded |= axes[index].is_spatial and axes[index].size != length
        axes[index].size = length
    header.axes = axes
    if array.dtype.kind not in "biuf" or array.dtype.itemsize > 8:
        raise TypeError(f"an image has Boolean, integer or real pixels of at most 64 bits, not {array.dtype}")
    header.type = _arrays.sample_type(array.dtype)


def to_array(header: _core.Header, samples: NDArray[np.uint8]) -> NDArray[Any]:
    """A view."""
    shape = [axis.size for axis in header.axes]
    return samples.view(header.type.name).reshape(shape[::-1]).T.transpose(order_of(header))


def to_samples(header: _core.Header, array: NDArray[Any]) -> NDArray[Any]:
    """Copied only if it must be."""
    samples = array.transpose(np.argsort(order_of(header))[::-1])
    return _arrays.in_c_order(samples.astype(header.type.name, copy=not samples.flags.aligned))
