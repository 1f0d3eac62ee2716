"""An engine that rounds as it stores must give what rounding its real result does."""

import numpy as np
import pytest
from support import assert_same

import voxa

CALLS = {
    "mean": {"radius": (1, 0, 2)},
    "gaussian": {"sigma": (1, 0.5, 4)},
    "recursive_gaussian": {"sigma": 0.6},
    "resample": {"new_spacing": 0.5, "interpolation": "cubic"},
}


@pytest.mark.parametrize("dtype", ["uint8", "int16"])
@pytest.mark.parametrize("name", CALLS)
def test_integers_are_the_real_result_rounded_and_clamped(name, dtype, backend):
    limits = np.iinfo(dtype)
    pixels = np.random.default_rng(1).choice([limits.min, 1, limits.max], (9, 11, 37)).astype(dtype)
    step = getattr(voxa, name)
    real = step(pixels, **CALLS[name], dtype="float32", backend=backend)
    expected = np.rint(real).clip(limits.min, limits.max).astype(dtype)
    assert_same(step(pixels, **CALLS[name], backend=backend), expected)


def test_halves_go_to_the_even_number(backend):
    pixels = np.int16([[-3, -2, -1, 0, 1, 2, 3]])
    shifted = voxa.resample(pixels, transform=[[1, 0, 0], [0, 1, 0.5]], backend=backend)
    assert shifted[0, :6].tolist() == [-2, -2, 0, 0, 2, 2]
