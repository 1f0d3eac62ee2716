"""Functions, docstrings and stubs come from the table of steps."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

from support import FILTERS

import voxa

STEPS_PAGE = Path(__file__).parents[2] / "docs" / "steps.md"


def test_each_step_of_the_command_is_a_documented_function():
    rows = re.findall(r"^\| `([\w-]+)` \|(.*)", STEPS_PAGE.read_text().split("\n## ")[0], re.MULTILINE)
    rows = [row for row in rows if row[0] != "register"]  # test_registration.py has it.
    assert [step.replace("-", "_") for step, _ in rows] == FILTERS
    for (_, row), name in zip(rows, FILTERS, strict=True):
        function = getattr(voxa, name)
        parameters = inspect.signature(function).parameters
        options = set(re.findall(r"`--([\w-]+)", row)) - {"no-reorient"}
        assert {option.replace("-", "_").replace("spacing", "new_spacing") for option in options} < set(
            parameters
        )
        assert re.findall(r"^(\w+) : ", function.__doc__, re.MULTILINE) == list(parameters)


def test_what_goes_by_position_stays():
    """Reordering a step's parameters in the table would break callers."""
    released = {
        "radius": "mean box_mean median dilate erode binary_dilate binary_erode opening closing",
        "sigma": "gaussian recursive_gaussian gaussian_gradient gaussian_gradient_magnitude "
        "gaussian_laplacian hessian gaussian_derivative",
        "iterations": "gradient_diffusion curvature_diffusion curvature_flow",
        "domain_sigma": "bilateral",
        "threshold": "fast_corners",
        "weights": "correlate",
        "background": "distance_map",
        "lower": "threshold clamp",
        "shift": "shift_scale",
        "to": "cast",
        "new_spacing": "resample",
        "field": "warp",
        "fixed": "demons",
    }
    for argument, names in released.items():
        for name in names.split():
            assert list(inspect.signature(getattr(voxa, name)).bind(0, 1).arguments) == ["image", argument]


def test_the_stubs_guide_a_type_checker(tmp_path):
    (tmp_path / "user.py").write_text(
        "import numpy, voxa\n"
        "reveal_type(voxa.mean(voxa.to_device(numpy.zeros((4, 4))), radius=(1, 2)))\n"
        "reveal_type(voxa.dilate(numpy.zeros((4, 4)), 2, shape='box', backend='cpu'))\n"
        "voxa.dilate(numpy.zeros((4, 4)), shape='star')\n"
        "voxa.gaussian(numpy.zeros((4, 4)), radius=1)\n"
    )
    command = [sys.executable, "-m", "mypy", "--strict", "user.py"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False).stdout
    assert re.search(r'user.py:2: note: Revealed type is "voxa\S*DeviceImage"', printed)
    assert 'user.py:3: note: Revealed type is "numpy.ndarray' in printed
    assert re.findall(r"(\S+): error", printed) == ["user.py:4", "user.py:5"]
