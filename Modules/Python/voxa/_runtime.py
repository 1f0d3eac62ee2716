"""Devices, run reports and idle memory."""

import dataclasses
import numbers
import threading
from collections.abc import Iterable
from typing import Literal, cast, get_args

from . import _core
from ._running import Running

_Fallback = Literal["no_device", "device_unfit", "device_failed", "wrong_results"]
_Cause = Literal[
    "requested",
    "nothing_to_do",
    "cpu_is_faster",
    "gpu_is_faster",
    "wanted_on_device",
    "not_worth_starting",
    "not_worth_building",
    "not_a_gpu",
    _Fallback,
]


@dataclasses.dataclass(frozen=True, kw_only=True)
class DeviceInfo:
    """An OpenCL device. Later releases may add fields."""

    index: int
    """Its place in devices(), as VOXA_DEVICE takes it."""
    name: str
    vendor: str
    platform: str
    driver_version: str
    is_gpu: bool
    """False for an OpenCL implementation that runs on the CPU."""
    has_float64: bool
    memory_bytes: int


@dataclasses.dataclass(frozen=True, kw_only=True)
class RunReport:
    """What a filter did, summed over the image's components. Later releases may add fields."""

    backend: Literal["opencl", "cpu"]
    """It is "opencl" if any of the work ran there."""
    device: str
    """The OpenCL device, or the instruction set and thread count."""
    cause: _Cause
    """Why it ran there. If any of the work fell back to the CPU, it is the cause of that."""
    reason: str
    """The cause in prose, with its details. The wording may change."""
    uploaded_bytes: int
    downloaded_bytes: int
    slabs: int
    seconds: float


_this_thread = threading.local()
_cache_limit_is_set = False


def devices() -> list[DeviceInfo]:
    """The OpenCL devices of this machine; none without a driver, or in a child of fork."""
    with Running():
        found = _core.devices()
    names = [field.name for field in dataclasses.fields(DeviceInfo)]
    return [DeviceInfo(**{name: getattr(device, name) for name in names}) for device in found]


def warm_up() -> None:
    """Starts the device now, if there is one. Otherwise "auto" waits until the work would repay that."""
    with Running():
        _core.warm_up()


def last_run() -> RunReport | None:
    """The report of the last filter that this thread ran to its end, or None if there was none."""
    runs: list[_core.RunReport] = getattr(_this_thread, "runs", [])
    if not runs:
        return None
    on_device = [run for run in runs if run.backend is _core.Backend.opencl]
    fallbacks = [run for run in runs if run.cause.name in get_args(_Fallback)]
    return RunReport(
        backend="opencl" if on_device else "cpu",
        cause=cast(_Cause, (fallbacks or on_device or runs)[0].cause.name),
        device=_join_distinct(run.device for run in runs),
        reason=_join_distinct(filter(None, [*(run.reason for run in runs), _this_thread.detour])),
        uploaded_bytes=sum(run.uploaded_bytes for run in runs),
        downloaded_bytes=sum(run.downloaded_bytes for run in runs),
        slabs=sum(run.slabs for run in runs),
        seconds=sum(run.seconds for run in runs),
    )


def set_cache_limit(nbytes: int) -> None:
    """Bounds the host and device memory, together, that Voxa keeps for reuse.

    The default is 1 GiB, and beside that a twelfth of each GPU's own memory.
    """
    global _cache_limit_is_set
    if not isinstance(nbytes, numbers.Integral):
        raise TypeError(f"nbytes must be a whole number, not {nbytes!r}")
    if not 0 <= int(nbytes) < 2**64:
        raise ValueError(f"nbytes must be from 0 to 2**64 - 1, not {nbytes}")
    _core.set_cache_limit(int(nbytes))
    _cache_limit_is_set = True


def release_cached_memory() -> None:
    """Frees all the memory that Voxa keeps for reuse."""
    _core.release_cached_memory()


def suggest_cache_limit(nbytes: int) -> None:
    """Sets the limit, unless the application has."""
    if not _cache_limit_is_set:
        _core.set_cache_limit(nbytes)


def record(runs: list[_core.RunReport], pixels: object = None) -> None:
    """Keeps the last report. If the `pixels` are a tensor that went through the host, it says why."""
    _this_thread.runs, _this_thread.detour = runs, getattr(pixels, "_detour", "")


def note_detour(detour: str) -> None:
    """Adds to the last report why a tensor went through the host, if one did."""
    _this_thread.detour = detour


def _join_distinct(texts: Iterable[str]) -> str:
    return "; ".join(dict.fromkeys(texts))
