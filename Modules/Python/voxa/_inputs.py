"""Tells apart what callers give as an image: on the host, on a device, or a tensor."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import NDArray

from . import _arrays, _containers, _device_image
from ._device_image import DeviceImage
from ._layout import Layout
from ._request import Device, Request
from ._running import Running
from ._tensors import tensor
from ._tensors.libraries import library_of


def has_layout(image: object) -> bool:
    """Whether it says itself which of its axes are spatial, as an array or a tensor does not."""
    return isinstance(image, DeviceImage) or _containers.is_image(image)


def unpack(
    image: Any, spacing: object, channel_axis: object, *, as_vectors: bool = False
) -> tuple[Any, Layout]:
    """As _containers.unpack, but a DeviceImage stays as it is, and a tensor becomes one."""
    if isinstance(image, DeviceImage):
        return image, _device_image.layout_of(image, spacing, channel_axis)
    if library := library_of(image):
        layout = tensor.layout_of(image, spacing, channel_axis)
        return tensor.Tensor(image, library, layout, as_vectors=as_vectors), layout
    return _containers.unpack(image, spacing, channel_axis)


def to_device(
    image: Any,
    *,
    spacing: float | Sequence[float] | NDArray[Any] | None = None,
    channel_axis: int | Sequence[int] | None = None,
    device: Device = None,
) -> DeviceImage:
    """Copies an array, a tensor or an image to the device, which is started if need be.

    `spacing`, `channel_axis` and `device` are those of the filters, and the result remembers them.
    """
    if _containers.is_dask_array(image):
        raise TypeError("image is a Dask array, which the filters take as it is; or pass image.compute()")
    pixels, layout = unpack(image, spacing, channel_axis)
    request = Request.of("auto", device, pixels)
    stays = isinstance(pixels, DeviceImage) and pixels._device == request.device
    if stays and isinstance(image, DeviceImage):
        return image
    if stays:
        series = pixels.to_series(copies=True)
    else:
        series = _arrays.to_series(
            pixels.numpy() if isinstance(pixels, DeviceImage) else pixels, layout.axes_from_x
        )
    with Running():
        return DeviceImage._holding(series.to_device(request.to_core()), layout, request.device)
