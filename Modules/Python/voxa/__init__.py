"""ITK's image filters, many times faster, on any OpenCL GPU or on the CPU's vector units.

Each filter is a function that takes a NumPy or Dask array, a PyTorch, CuPy or JAX tensor, an Image, a
DeviceImage, or one of nibabel's, SimpleITK's or ITK's images, and returns a new one of the same kind:

    voxa.write(voxa.median(voxa.read("scan.nii.gz"), radius=2), "smooth.nii.gz")
    smooth = voxa.gaussian(volume, sigma=1.5, spacing=(2.0, 0.8, 0.8))
"""

import typing as _typing

from . import _core, _filters
from ._device_image import DeviceImage
from ._files import read, write
from ._image import Image
from ._inputs import to_device
from ._label_tables import compare, label_statistics
from ._registration import Registration, register
from ._runtime import (
    DeviceInfo,
    RunReport,
    devices,
    last_run,
    release_cached_memory,
    set_cache_limit,
    warm_up,
)
from ._statistics import Statistics, statistics

__version__ = _core.version
__all__ = [
    "DeviceImage",
    "DeviceInfo",
    "Image",
    "Registration",
    "RunReport",
    "Statistics",
    "compare",
    "devices",
    "label_statistics",
    "last_run",
    "read",
    "register",
    "release_cached_memory",
    "set_cache_limit",
    "statistics",
    "to_device",
    "warm_up",
    "write",
]
__all__ += _filters.FUNCTIONS
globals().update(_filters.FUNCTIONS)


def __getattr__(name: str) -> _typing.Any:
    import difflib

    hint = "".join(f"; did you mean {near!r}?" for near in difflib.get_close_matches(name, __all__, 1))
    raise AttributeError(f"module 'voxa' has no attribute {name!r}{hint}")
