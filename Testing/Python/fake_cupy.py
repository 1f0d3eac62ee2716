"""Enough of CuPy for Voxa, on the memory of Testing/Drivers/FakeCuda.cpp. Tests install it as `cupy`."""

import contextlib
import ctypes
from types import SimpleNamespace

import numpy as np

_CPU, _CUDA = 1, 2

cuda = SimpleNamespace(Device=contextlib.nullcontext, runtime=SimpleNamespace(is_hip=False))


def _moved(capsule, device_type):
    """Rewrites the device of a DLPack capsule, which follows its pointer to the data."""
    pointer_of = ctypes.pythonapi.PyCapsule_GetPointer
    pointer_of.restype, pointer_of.argtypes = ctypes.c_void_p, [ctypes.py_object, ctypes.c_char_p]
    ctypes.c_int.from_address(pointer_of(capsule, b"dltensor") + 8).value = device_type
    return capsule


class ndarray(np.ndarray):
    device = SimpleNamespace(id=0)

    def __dlpack__(self, stream=None):
        return _moved(np.asarray(self).__dlpack__(), _CUDA)

    def get(self):
        return np.array(self)


def asarray(array):
    return np.array(array).view(ndarray)


def ascontiguousarray(array):
    return np.ascontiguousarray(array).view(ndarray)


def from_dlpack(tensor):
    assert tensor.__dlpack_device__() == (_CUDA, 0)
    return np.from_dlpack(SimpleNamespace(__dlpack__=lambda **_: _moved(tensor.__dlpack__(), _CPU))).view(
        ndarray
    )


def __getattr__(name):
    return getattr(np, name)
