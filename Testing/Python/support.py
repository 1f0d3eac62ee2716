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
    and "backend" in inspect.signature(function).parameters
]
OBLIQUE = (0.6, -0.8, 0.0, 0.48, 0.36, -0.8, 0.64, 0.48, 0.6)


def noise(shape=(11, 14, 17), dtype="float32", seed=1):
    return np.random.default_rng(seed).uniform(0, 127 if dtype == "int8" else 255, shape).astype(dtype)


def some_arguments(name, dimension=3):
    """With which the filter does something to noise()."""
    return {
        "bilateral": {"domain_sigma": 1},
        "binary_dilate": {"foreground": 7},
        "binary_erode": {"foreground": 7},
        "cast": {"to": "int16"},
        "clamp": {"lower": 50},
        "correlate": {"weights": np.arange(3**dimension) - 4},
        "demons": {"fixed": noise((6, 7, 8)[:dimension])},
        "fast_corners": {"suppress": True},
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
