"""ITK's image filters, many times faster, on any OpenCL GPU or on the CPU's vector units.

Each filter is a function that takes a NumPy array, a Dask array, a SimpleITK or ITK image or a DeviceImage,
and returns a new one of the same kind:

    smooth = voxa.gaussian(volume, sigma=1.5, spacing=(2.0, 0.8, 0.8))
"""

import typing as _typing

from . import _core, _filters
from ._device_image import DeviceImage, to_device
from ._runtime import (
    DeviceInfo,
    RunReport,
    devices,
    last_run,
    release_cached_memory,
    set_cache_limit,
    warm_up,
)

__version__ = _core.version
__all__ = [
    "DeviceImage",
    "DeviceInfo",
    "RunReport",
    "devices",
    "last_run",
    "release_cached_memory",
    "set_cache_limit",
    "to_device",
    "warm_up",
]
__all__ += _filters.FUNCTIONS
globals().update(_filters.FUNCTIONS)

if _typing.TYPE_CHECKING:
    # The built package has a stub that declares each filter. The sources alone have only this.
    def __getattr__(name: str) -> _typing.Any: ...
