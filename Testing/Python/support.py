import inspect
import subprocess
import sys
import textwrap

import numpy as np

import voxa

FILTERS = [
    name
    for name in voxa.__all__
    if inspect.isfunction(function := getattr(voxa, name))
    and "itk_exact" in inspect.signature(function).parameters
]
# The others need an orientation, an axis to join or a field, and have their own tests.
VOLUME_FILTERS = [name for name in FILTERS if name not in ("reorient", "reduce", "jacobian", "invert_field")]
# They measure each volume before they filter it.
MEASURING = {"normalize", "rescale", "otsu", "match_histogram", "vesselness", "n4", "nonlocal_means"}
OBLIQUE = (0.6, -0.8, 0.0, 0.48, 0.36, -0.8, 0.64, 0.48, 0.6)


def noise(shape=(11, 14, 17), dtype="float32", seed=1):
    return np.random.default_rng(seed).uniform(0, 127 if dtype == "int8" else 255, shape).astype(dtype)


def some_arguments(name, shape=(11, 14, 17)):
    """With which the filter does something to noise() of this shape."""
    dimension = len(shape)
    return {
        **{name: {"value": 99} for name in ("add", "subtract", "multiply", "divide", "minimum", "maximum")},
        "bilateral": {"domain_sigma": 1},
        "binary_dilate": {"foreground": 7},
        "binary_erode": {"foreground": 7},
        "calc": {"expression": "sqrt(x) + 1"},
        "cast": {"to": "int16"},
        "clamp": {"lower": 50},
        "correlate": {"weights": np.arange(3**dimension) - 4},
        "crop": {"start": 1, "size": 5},
        "demons": {"fixed": noise((6, 7, 8)[:dimension])},
        "fast_corners": {"suppress": True},
        "mask": {"mask": (noise(shape, seed=2) > 99).astype("uint8")},
        "match_histogram": {"reference": noise((6, 7, 8)[:dimension], "uint8") // 2},
        "n4": {"iterations": (2, 2)},
        "pad": {"margin": 2},
        "reconstruct": {"mask": np.full(shape, 255, "uint8")},
        "region_grow": {"seeds": (1,) * dimension, "upper": 250},
        "resample": {"new_spacing": 0.7},
        "warp": {"field": noise((*(6, 7, 8)[:dimension], dimension)) / 100},
        "threshold": {"lower": 100},
    }.get(name, {})


def assert_same(actual, expected):
    np.testing.assert_array_equal(actual, expected, strict=True)


def run_python(code, **options):
    """In a new process, which must end well and print no error. Returns what it printed."""
    command = [sys.executable, "-c", "import numpy as np, voxa\n" + textwrap.dedent(code)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()
