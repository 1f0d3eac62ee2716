"""Where a call asks to run."""

import numbers
import re
from dataclasses import dataclass
from typing import Any

from . import _core
from ._checks import choice_in
from ._running import Running
from ._runtime import DeviceInfo

Device = int | str | DeviceInfo | None


@dataclass(frozen=True)
class Request:
    """It is plain data, so that it can be sent to another process."""

    backend: str = "auto"
    device: str = ""  # As VOXA_DEVICE names it.
    is_named: bool = False  # By the caller, rather than by an image that lies there.

    @staticmethod
    def of(backend: object, device: object, pixels: Any) -> "Request":
        backend = choice_in("backend", backend, list(_core.Backend.__members__))
        if device is None:
            return Request(backend, getattr(pixels, "_device", ""))
        if backend == "cpu":
            raise ValueError("device names an OpenCL device, which backend='cpu' would not use")
        return Request(backend, _name_of(device), True)

    def to_core(self) -> tuple[_core.Backend, str, bool]:
        return _core.Backend[self.backend], self.device, self.is_named


def _name_of(device: object) -> str:
    if isinstance(device, DeviceInfo):
        return str(device.index)
    if isinstance(device, numbers.Integral) and not isinstance(device, bool):
        return str(int(device))
    if cuda := re.fullmatch(r"cuda(?::(\d{1,4}))?", str(device)):
        try:
            with Running():
                return str(_core.find_cuda_device(int(cuda[1] or 0)))
        except RuntimeError as error:
            raise ValueError(f"device is {str(device)!r}, but {error}") from None
    if not isinstance(device, str) or not device:
        raise TypeError(
            "device must be one of voxa.devices(), its index, part of its name, or such as 'cuda:0', "
            f"not {device!r}"
        )
    return device
