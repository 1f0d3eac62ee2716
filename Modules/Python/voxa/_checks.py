"""Checks of single arguments, whose errors name them."""

import sys
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._tensors.libraries import library_of, on_host


def numbers_in(name: str, value: Any, *, whole: bool = False) -> NDArray[np.float64]:
    """A number, or an array of them of any shape."""
    wanted = "whole numbers" if whole else "numbers"
    try:
        values = np.asarray(on_host(value))
    except ValueError:
        raise ValueError(f"{name} takes {wanted} in a regular array, not {value!r}") from None
    if values.dtype.kind not in "iuf" and not (values.dtype.kind == "b" and values.ndim > 0 and not whole):
        raise TypeError(f"{name} takes {wanted}, not {value!r}")
    if whole and values.dtype.kind == "f" and (values != np.floor(values)).any():
        raise ValueError(f"{name} takes {wanted}, not {value!r}")
    return values.astype(np.float64)


def is_number(value: object) -> bool:
    is_array = isinstance(value, np.ndarray) or library_of(value) is not None
    return isinstance(value, int | float | np.generic) or (is_array and getattr(value, "ndim", None) == 0)


def flag_in(name: str, value: object) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


def choice_in(name: str, value: object, choices: Sequence[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        error = ValueError if isinstance(value, str) else TypeError
        raise error(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value


def unmasked(image: Any) -> NDArray[Any]:
    """As a plain array, whose making would drop a mask."""
    if "numpy.ma" in sys.modules and isinstance(image, np.ma.MaskedArray):
        raise TypeError("image is a masked array, but filters know no masks; fill it first, as filled() does")
    return np.asarray(image)


def channel_axes_in(channel_axis: object, axes: int) -> tuple[int, ...]:
    given = [] if channel_axis is None else list(numbers_in("channel_axis", channel_axis, whole=True).flat)
    if any(not -axes <= axis < axes for axis in given):
        raise ValueError(f"channel_axis is {channel_axis}, but the image has {axes} axes")
    channel_axes = tuple(sorted({int(axis) % axes for axis in given}))
    if len(channel_axes) != len(given):
        raise ValueError(f"channel_axis is {channel_axis}, which names an axis twice")
    spatial = axes - len(channel_axes)
    if spatial > 3:
        raise ValueError(f"image has {axes} axes; name all but the 2 or 3 spatial ones in channel_axis")
    if spatial < 2:
        beside = " beside channel_axis" if channel_axes else ""
        raise ValueError(f"image must have 2 or 3 axes{beside}, not {spatial}")
    return channel_axes
