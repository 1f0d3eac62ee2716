"""What differs between the tensors of PyTorch, CuPy and JAX. None of those is imported here."""

import contextlib
import functools
import sys
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray


class Library:
    """The functions that the three spell alike are those of `module`."""

    refusal = ""  # Of a tensor that has a gradient.

    def __init__(self, module: Any) -> None:
        self.module = module

    def has_gradient(self, tensor: Any) -> bool:
        return False

    def selecting(self, tensor: Any) -> contextlib.AbstractContextManager[Any]:
        """Makes the tensor's device the library's current one."""
        return contextlib.nullcontext()

    def cuda_ordinal(self, tensor: Any) -> int | None:
        raise NotImplementedError

    def is_on_host(self, tensor: Any) -> bool:
        return False

    def converted(self, tensor: Any, dtype: Any) -> Any:
        return tensor if tensor.dtype == dtype else tensor.astype(dtype)

    def in_c_order(self, tensor: Any, axes: Sequence[int]) -> Any:
        """With its axes in this order."""
        return tensor if _is_sorted(axes) else tensor.transpose(axes)

    def copy(self, tensor: Any) -> Any:
        return tensor.copy()

    def to_numpy(self, tensor: Any) -> NDArray[Any]:
        return np.asarray(tensor)

    def from_numpy(self, array: NDArray[Any], like: Any) -> Any:
        """On the device of `like`."""
        raise NotImplementedError


class _Torch(Library):
    refusal = "image requires a gradient, which filters do not compute; pass image.detach()"

    def has_gradient(self, tensor: Any) -> bool:
        return bool(tensor.requires_grad)

    def selecting(self, tensor: Any) -> contextlib.AbstractContextManager[Any]:
        return self.module.cuda.device(tensor.device) if tensor.is_cuda else contextlib.nullcontext()

    def cuda_ordinal(self, tensor: Any) -> int | None:
        return tensor.device.index if tensor.is_cuda and self.module.version.cuda else None

    def is_on_host(self, tensor: Any) -> bool:
        return bool(tensor.device.type == "cpu")

    def converted(self, tensor: Any, dtype: Any) -> Any:
        return tensor if tensor.dtype == dtype else tensor.to(dtype)

    def in_c_order(self, tensor: Any, axes: Sequence[int]) -> Any:
        return (tensor if _is_sorted(axes) else tensor.permute(axes)).contiguous()

    def copy(self, tensor: Any) -> Any:
        return tensor.clone()

    def to_numpy(self, tensor: Any) -> NDArray[Any]:
        return np.asarray(tensor.numpy(force=True))

    def from_numpy(self, array: NDArray[Any], like: Any) -> Any:
        return self.module.from_numpy(array).to(like.device)


class _CuPy(Library):
    def selecting(self, tensor: Any) -> contextlib.AbstractContextManager[Any]:
        device: contextlib.AbstractContextManager[Any] = self.module.cuda.Device(tensor.device.id)
        return device

    def cuda_ordinal(self, tensor: Any) -> int | None:
        return None if self.module.cuda.runtime.is_hip else int(tensor.device.id)

    def in_c_order(self, tensor: Any, axes: Sequence[int]) -> Any:
        return self.module.ascontiguousarray(super().in_c_order(tensor, axes))

    def to_numpy(self, tensor: Any) -> NDArray[Any]:
        return np.asarray(tensor.get())

    def from_numpy(self, array: NDArray[Any], like: Any) -> Any:
        return self.module.asarray(array)


class _Jax(Library):
    refusal = "image is being traced by JAX, as for a gradient or for jit, but filters need its values"

    def has_gradient(self, tensor: Any) -> bool:
        return isinstance(tensor, sys.modules["jax"].core.Tracer)

    def cuda_ordinal(self, tensor: Any) -> int | None:
        device, *others = tensor.devices()
        return device.local_hardware_id if device.platform == "gpu" and not others else None

    def is_on_host(self, tensor: Any) -> bool:
        return all(device.platform == "cpu" for device in tensor.devices())

    def from_numpy(self, array: NDArray[Any], like: Any) -> Any:
        return sys.modules["jax"].device_put(array, min(like.devices(), key=lambda device: device.id))


_LIBRARIES = (
    ("torch", "Tensor", "torch", _Torch),
    ("cupy", "ndarray", "cupy", _CuPy),
    ("jax", "Array", "jax.numpy", _Jax),
)


def _is_sorted(axes: Sequence[int]) -> bool:
    return list(axes) == sorted(axes)


def library_of(value: object) -> Library | None:
    """None unless it is a tensor."""
    for name, kind, functions, library in _LIBRARIES:
        if isinstance(value, getattr(sys.modules.get(name), kind, ())):
            return library(sys.modules[functions])
    return None


@functools.cache
def name_of(dtype: Hashable) -> str:
    """NumPy's name for a type of any of the libraries."""
    return str(dtype).removeprefix("torch.")


def on_host(value: Any) -> Any:
    """A tensor as a NumPy array, and anything else as it is."""
    library = library_of(value)
    if library is None:
        return value
    with library.selecting(value):
        is_foreign = name_of(value.dtype) == "bfloat16"
        return library.to_numpy(library.converted(value, library.module.float32) if is_foreign else value)
