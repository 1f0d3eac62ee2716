"""The plans of the last few calls on NumPy arrays and DeviceImages.

Checking arguments and planning take half a millisecond once a filter has emptied the processor's caches.
That would show beside a fast filter, and in a loop over slices.
"""

import operator
from typing import Any

import numpy as np

from ._device_image import DeviceImage
from ._job import Plan
from ._table import STEPS

_MOST_PLANS = 32
_IMMUTABLE = {bool, int, float, str, type(None)}

_plans: dict[object, Plan] = {}


def recall(step: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Plan | None:
    paired: list[DeviceImage] = []
    plan = _plans.get(_key(step, args, kwargs, paired))
    return plan.with_pixels(paired) if plan and paired else plan


def remember(step: str, args: tuple[Any, ...], kwargs: dict[str, Any], plan: Plan) -> None:
    """Unless the plan depends on an argument that could change, or on an image's pixels."""
    paired: list[DeviceImage] = []
    key = _key(step, args, kwargs, paired)
    planned = [image.pixels for image in plan.job.paired()]
    if key is None or len(paired) != len(planned) or not all(map(operator.is_, paired, planned)):
        return
    if paired and STEPS[step].regrids:
        return
    if len(_plans) >= _MOST_PLANS:
        _plans.clear()  # This needs no lock, which a fork could leave held.
    _plans[key] = plan.without_pixels() if paired else plan


def _key(step: str, args: tuple[Any, ...], kwargs: dict[str, Any], paired: list[DeviceImage]) -> object:
    """None if there can be none. The DeviceImages among the other arguments are added to `paired`."""
    if not args or type(args[0]) not in (np.ndarray, DeviceImage):
        return None
    image = args[0]
    key = [step, (image.shape, image.dtype) if type(image) is np.ndarray else image._kind(), *kwargs]
    for value in (*args[1:], *kwargs.values()):
        parts = value.values() if type(value) is dict else value if type(value) in (tuple, list) else [value]
        key.append(tuple(value) if type(value) is dict else (type(value), len(parts)))
        for part in parts:
            if type(part) is DeviceImage:
                paired.append(part)
                key.append(part._kind())
            elif type(part) in _IMMUTABLE:
                key.append((type(part), part.hex() if type(part) is float else part))  # -0.0 equals 0.0.
            else:
                return None
    return tuple(key)
