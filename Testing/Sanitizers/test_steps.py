"""Runs each step of the command on the CPU, so that the sanitizers see each engine."""

import re
import subprocess

import nrrd
import numpy as np
import pytest

STEPS = re.findall(r"^\| `([\w-]+)`", subprocess.check_output(["voxa", "steps"], text=True), re.MULTILINE)

OF_FIELDS = ("jacobian", "invert-field")

# One for each way in which the engines do a step. Any other step runs with its defaults.
OPTIONS = {
    **{step: ["--value fixed.nrrd"] for step in ("add", "multiply", "divide", "minimum")},
    **{step: ["--value 7"] for step in ("subtract", "maximum")},
    "bilateral": ["--domain-sigma 0.5"],
    "calc": ["--expression where(x>b,exp(x/99),b%7) --images b=fixed.nrrd"],
    "cast": ["--to int8"],
    "components": ["--connectivity full --per-label --min-size 2"],
    "correlate": ["--radius 1,0,0 --weights 1,2,3"],
    "crop": ["--to fixed.nrrd"],
    "demons": [
        "--fixed fixed.nrrd --iterations 2",
        "--fixed fixed.nrrd --iterations 2 --diffeomorphic --levels 2",
    ],
    "dilate": ["--radius 2", "--radius 6", "--radius 4 --shape box"],
    "fast-corners": ["--suppress"],
    "fill-holes": ["--per-label", "--axis 0"],
    "keep-largest": ["--per-label"],
    "mask": ["--mask fixed.nrrd"],
    "match-histogram": ["--reference fixed.nrrd", "--reference fixed.nrrd --itk-exact"],
    "mean": ["--radius 1", "--radius 9"],
    "median": ["--radius 1", "--radius 4"],
    "n4": ["--iterations 2,2 --mask fixed.nrrd", "--iterations 2 --itk-exact"],
    "nonlocal-means": ["--noise rician --search-radius 1 --mask fixed.nrrd"],
    "normalize": ["--mask fixed.nrrd --percentiles 1,99"],
    "pad": ["--margin 3"],
    "reduce": [f"--how {how} --across components" for how in ("std", "argmax")],
    "reconstruct": ["--mask in.nrrd --connectivity full"],
    "region-grow": ["--seeds 1,2,3 --upper 99"],
    "resample": [
        f"--spacing 0.7 --interpolation {kind}" for kind in ("nearest", "linear", "cubic", "label", "lanczos")
    ],
    "warp": ["--field field.nrrd"],
}


def write(name, pixels, kind=None):
    """A last axis of this kind is not spatial."""
    header = {"space": "LPS", "space directions": np.eye(3), "kinds": ["domain"] * 3, "encoding": "raw"}
    if kind:
        header["space directions"] = np.array([*np.eye(3), [np.nan] * 3])
        header["kinds"].append(kind)
    nrrd.write(name, pixels, header)


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize(
    "step",
    [
        f"{step} {options}"
        for step in STEPS
        if step not in (*OF_FIELDS, "register")
        for options in OPTIONS.get(step, [""])
    ],
)
def test_equal_volumes_of_a_series_give_equal_results(step, dtype, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random = np.random.default_rng(1)
    volume = (random.uniform(-100, 255, (19, 9, 7)).clip(0).round()).astype(
        "uint8" if "corners" in step else dtype
    )
    write("in.nrrd", np.stack([volume, volume], -1), "list")
    write("fixed.nrrd", volume[::-1])
    write("field.nrrd", random.uniform(-3, 3, (*volume.shape, 3)), "vector")
    steps = f"gradient {step}" if step.startswith("reduce") else step
    subprocess.run(f"voxa -q -i in.nrrd -o out.nrrd --backend cpu {steps}".split(), check=True)
    result = nrrd.read("out.nrrd")[0]
    np.testing.assert_array_equal(result[..., 0], result[..., 1])


@pytest.mark.parametrize(("step", "expected"), zip(OF_FIELDS, (1, -2), strict=True))
def test_a_field_that_shifts(step, expected, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("field.nrrd", np.full((19, 9, 7, 3), 2.0), "vector")
    subprocess.run(f"voxa -q -i field.nrrd -o out.nrrd --backend cpu {step}".split(), check=True)
    np.testing.assert_allclose(nrrd.read("out.nrrd")[0], expected, atol=0.01)


@pytest.mark.parametrize("metric", ["cc", "mattes"])
def test_registration_undoes_a_shift(metric, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, shift in (("fixed", 0), ("moving", 1.5)):
        # One blob would not do: to mutual information, it matches itself at any scale.
        x, y, z = np.mgrid[-9:10, -7:8, -6:7]
        spots = [(-4, -3, -2), (3, -2, 2), (-2, 3, 2), (2, 3, -3)]
        blobs = [np.exp(-((x - shift - a) ** 2 + (y - b) ** 2 + (z - c) ** 2) / 8) for a, b, c in spots]
        write(f"{name}.nrrd", np.tensordot([1, 0.8, 0.6, 0.9], blobs, 1))
    options = f"--fixed fixed.nrrd --metric {metric} --start headers --iterations 2"
    options += " --radius 2 --save-transform t.h5"
    subprocess.run(f"voxa -q -i moving.nrrd -o out.nrrd --backend cpu register {options}".split(), check=True)
    np.testing.assert_allclose(nrrd.read("out.nrrd")[0], nrrd.read("fixed.nrrd")[0], atol=0.08)
