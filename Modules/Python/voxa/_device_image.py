"""Images that stay on the device from one filter to the next."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _arrays, _core
from ._job import Job, Plan
from ._layout import Layout
from ._operators import Operators
from ._running import Running


class DeviceImage(Operators):
    """An image that filters take and return without moving it off the device. Get one from to_device().

    It never changes, so threads may share it. Where there is no device, or no room on it, the pixels are kept
    on the host and all else is the same. Its arithmetic and comparison operators work as calc() does.
    """

    _layout: Layout
    _series: _core.Series
    _device: str  # Where filters run on it, as VOXA_DEVICE names that. Empty for the usual device.
    _detour = ""  # Why the pixels of a tensor went through the host, if they did.

    def __init__(self) -> None:
        raise TypeError("a DeviceImage comes from voxa.to_device() or from a filter")

    @property
    def shape(self) -> tuple[int, ...]:
        """The shape of what numpy() returns."""
        return self._layout.shape

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type of what numpy() returns."""
        return self._layout.dtype

    @property
    def spacing(self) -> tuple[float, ...]:
        """For each spatial axis, in the order of what to_device() was given."""
        return tuple(self._layout.reordered(self._layout.grid.spacing))

    @property
    def is_on_device(self) -> bool:
        """False if the pixels had to be kept on the host."""
        return self._series.is_on_device

    def numpy(self) -> NDArray[Any]:
        """The pixels, in a new array."""
        samples = _arrays.allocate(self.shape, _arrays.stored_dtype(self.dtype))
        with Running():
            self._series.store(
                _arrays.view_of(samples, self._layout.axes_from_x, self._series.has_components)
            )
        return samples.astype(self.dtype, copy=False)

    def to_host(self) -> Any:
        """A new array or image of the kind that to_device() was given, with its geometry."""
        container, pixels = self._layout.container, self.numpy()
        return container.pack(
            pixels if container.holds_booleans or pixels.dtype != bool else pixels.view(np.uint8)
        )

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a DeviceImage cannot become an array without a copy")
        return np.asarray(self.numpy(), dtype)

    def _kind(self) -> object:
        """All that a plan depends on."""
        return self._layout, self._series.type, self._device

    def _as_boolean(self) -> "DeviceImage":
        return self._holding(self._series, replace(self._layout, dtype=np.dtype(bool)), self._device)

    def _series_for(self, job: Job) -> _core.Series:
        """The device may hold 64-bit integers in double, though they fit the type that ITK needs."""
        return _arrays.to_series(self.numpy(), job.layout.axes_from_x) if job.itk_exact else self._series

    def _filtered(self, plan: Plan, series: _core.Series) -> Any:
        return self._holding(plan.run(series, None), plan.output, plan.job.request.device)

    @staticmethod
    def _holding(series: _core.Series, layout: Layout, device: str = "") -> "DeviceImage":
        image = object.__new__(DeviceImage)
        image._series, image._layout, image._device = series, layout, device
        return image

    def __reduce__(self) -> tuple[Any, ...]:
        return _on_host, (self.numpy(), self._layout)

    def __repr__(self) -> str:
        return (
            f"<voxa.DeviceImage {self.shape} {self.dtype} on the {'device' if self.is_on_device else 'host'}>"
        )


def layout_of(image: DeviceImage, spacing: object, channel_axis: object) -> Layout:
    for name, value in (("spacing", spacing), ("channel_axis", channel_axis)):
        if value is not None:
            raise ValueError(f"{name} belongs in to_device(); a DeviceImage has its own")
    return image._layout


def is_one_volume(image: object) -> bool:
    """Whether it is a DeviceImage that can be a second image as it is: a scalar one, or a step's vectors."""
    return isinstance(image, DeviceImage) and image._series.is_one_volume


def _on_host(pixels: NDArray[Any], layout: Layout) -> DeviceImage:
    return DeviceImage._holding(_arrays.to_series(pixels, layout.axes_from_x), layout)
