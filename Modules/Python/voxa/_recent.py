"""The plans of the last few calls on NumPy arrays, tensors and DeviceImages.

Checking arguments and planning take half a millisecond once a filter has emptied the processor's caches.
That would show beside a fast filter, and in a loop over slices.
"""

import operator
from typing import Any

import numpy as np

from ._device_image import DeviceImage
from ._job import Plan
from ._layout import Layout
from ._table import STEPS
from ._tensors.libraries import library_of, name_of
from ._tensors.tensor import Tensor

_MOST_PLANS = 32
_IMMUTABLE = {bool, int, float, str, type(None)}

_plans: dict[object, Plan] = {}


def recall(step: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> tuple[Plan, Any] | None:
    """The plan, and the pixels to give it."""
    paired: list[Any] = []
    plan = _plans.get(_key(step, args, kwargs, paired))
    if plan is None:
        return None
    pixels = _pixels_of(args[0], plan.job.layout, STEPS[step].takes_field)
    if paired:
        layouts = [image.layout for image in plan.job.paired()]
        plan = plan.with_pixels(list(map(_pixels_of, paired, layouts)))
    return plan, pixels


def remember(step: str, args: tuple[Any, ...], kwargs: dict[str, Any], plan: Plan) -> None:
    """Unless the plan depends on an argument that could change, or on an image's pixels."""
    paired: list[Any] = []
    key = _key(step, args, kwargs, paired)
    planned = [getattr(image.pixels, "tensor", image.pixels) for image in plan.job.paired()]
    if key is None or len(paired) != len(planned) or not all(map(operator.is_, paired, planned)):
        return
    if paired and STEPS[step].regrids:
        return
    if len(_plans) >= _MOST_PLANS:
        _plans.clear()  # This needs no lock, which a fork could leave held.
    _plans[key] = plan.without_pixels() if paired else plan


def _pixels_of(image: Any, layout: Layout, as_vectors: bool = False) -> Any:
    library = None if type(image) in (np.ndarray, DeviceImage) else library_of(image)
    return image if library is None else Tensor(image, library, layout, as_vectors=as_vectors)


def _kind_of(image: Any) -> object:
    """All that a plan depends on, for a DeviceImage or a tensor. The values of 64-bit integers count too."""
    if type(image) is DeviceImage:
        return image._kind()
    library = library_of(image)
    if library is None or library.has_gradient(image) or "int64" in name_of(image.dtype):
        return None
    return type(image), image.shape, image.dtype, library.cuda_ordinal(image)


def _key(step: str, args: tuple[Any, ...], kwargs: dict[str, Any], paired: list[Any]) -> object:
    """None if there can be none. Any other arguments that are DeviceImages or tensors go in `paired`."""
    if not args:
        return None
    image = args[0]
    key = [step, (image.shape, image.dtype) if type(image) is np.ndarray else _kind_of(image), *kwargs]
    if key[1] is None:
        return None
    for value in (*args[1:], *kwargs.values()):
        kind = type(value)
        if kind in _IMMUTABLE:
            key += kind, value.hex() if kind is float else value  # As numbers, -0.0 equals 0.0.
            continue
        parts = value.values() if kind is dict else value if kind in (tuple, list) else [value]
        key += kind, tuple(value) if kind is dict else len(parts)
        for part in parts:
            if type(part) in _IMMUTABLE:
                key += type(part), part.hex() if type(part) is float else part
            elif facts := _kind_of(part):
                paired.append(part)
                key.append(facts)
            else:
                return None
    return tuple(key)
