"""An array in Fortran order comes back in that order, with the values that a copy in C order gives."""

import numpy as np
import pytest
from support import VOLUME_FILTERS, assert_same, noise, some_arguments

import voxa

UNEQUAL = {
    "mean": {"radius": (1, 0, 2)},
    "median": {"radius": (2, 1, 0)},
    "dilate": {"radius": (1, 2, 3)},
    "gaussian": {"sigma": (0.5, 2, 1)},
    "gaussian_derivative": {"axis": 2},
    "correlate": {"weights": noise((3, 1, 5)) / 255},
    "resample": {"new_spacing": (0.7, 2, 1.1)},
}


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize("name", VOLUME_FILTERS)
def test_each_filter(name, dtype):
    pixels = noise(dtype="uint8" if name == "fast_corners" else dtype)
    arguments = UNEQUAL.get(name, some_arguments(name)) | {"spacing": (1.5, 1, 1.2)}
    expected = getattr(voxa, name)(pixels, **arguments)
    actual = getattr(voxa, name)(np.asfortranarray(pixels), **arguments)
    assert actual.flags.f_contiguous and (actual.dtype, actual.shape) == (expected.dtype, expected.shape)
    bound = 255e-5 if expected.dtype.kind == "f" else 0
    np.testing.assert_allclose(actual, expected, rtol=0, atol=bound)


@pytest.mark.parametrize("channel_axis", [0, 2, 3])
def test_with_channels(channel_axis):
    pixels = noise((5, 6, 7, 8), "int16")
    actual = voxa.median(np.asfortranarray(pixels), (2, 0, 1), channel_axis=channel_axis)
    assert actual.flags.f_contiguous
    assert_same(actual, voxa.median(pixels, (2, 0, 1), channel_axis=channel_axis))
