"""Steps that pair an image with others, and `voxa stats`, on files."""

import csv
import io
import json
from pathlib import Path

import nibabel
import nrrd
import numpy as np
import PIL.Image
import pytest

AFFINE = np.array([[0, -2, 0, 9], [1.5, 0, 0, -4], [0, 0, 3, 1], [0, 0, 0, 1]])


def save(name, shape=(8, 9, 10), seed=1, most=200, affine=AFFINE):
    pixels = np.random.default_rng(seed).integers(0, most, shape).astype("int16")
    Path(name).parent.mkdir(exist_ok=True)
    nibabel.Nifti1Image(pixels, affine).to_filename(name)
    return pixels


def load(name):
    return np.asanyarray(nibabel.load(name).dataobj)


def test_a_whole_job(command):
    series, mask = save("bold.nii.gz", (8, 9, 10, 5)), save("mask.nii", most=2)
    command.succeed("-i", "mask.nii", "-o", "mask.nrrd")
    job = "reduce --how mean mask --mask mask.nrrd normalize --mask mask.nii crop --start 1,2,3 reorient"
    command.succeed("-i", "bold.nii.gz", "-o", "out.nii", *job.split())
    mean = series.mean(-1) * mask
    scores = nibabel.Nifti1Image((mean - mean[mask > 0].mean()) / mean[mask > 0].std(), AFFINE)
    expected = nibabel.as_closest_canonical(scores.slicer[1:, 2:, 3:])
    np.testing.assert_allclose(load("out.nii"), expected.dataobj, atol=1e-5)
    np.testing.assert_allclose(nibabel.load("out.nii").affine, expected.affine, atol=1e-5)


def test_calc_names_its_images(command):
    a, b, m = save("a.nii"), save("b=.nii", seed=2), save("m.nii", most=2)
    calc = ["calc", "--expression", "where(m > 0, (x - b) / 2, 0)", "--images", "b=b=.nii"]
    command.succeed("-i", "a.nii", "-o", "out.nii", *calc, "--images", "m=m.nii")
    np.testing.assert_array_equal(load("out.nii"), np.where(m > 0, (a - b) / 2, 0))
    assert '"m" is none of the images' in command.refuse("-i", "a.nii", "-o", "other.nii", *calc, status=2)


def test_each_subject_of_a_batch_gets_its_own_image(command):
    subjects = {
        name: (save(f"{name}/{name}.nii.gz", seed=seed), save(f"{name}/{name}_mask.nii", seed=seed, most=2))
        for seed, name in enumerate(["a", "b {dir}"])
    }
    inputs = [f"{name}/{name}.nii.gz" for name in subjects]
    command.succeed("-i", *inputs, "-o", "out/", "mask", "--mask", "{dir}/{name}_mask.nii")
    for name, (pixels, mask) in subjects.items():
        np.testing.assert_array_equal(load(f"out/{name}/{name}.nii.gz"), pixels * mask)


def test_another_grid_is_refused(command):
    save("a.nii")
    save("b.nii", affine=AFFINE + np.eye(4, k=3))
    complaint = command.refuse("-i", "a.nii", "-o", "out.nii", "add", "--value", "b.nii", status=2)
    assert "another grid: its origin" in complaint


def test_lengths_and_types(command):
    save("a.nii")
    command.succeed("-i", "a.nii", "-o", "mm.nrrd", "mean", "--radius", "6mm", "--output-type", "float")
    command.succeed("-i", "a.nii", "-o", "pixels.nrrd", "cast", "--to", "float", "mean", "--radius", "4,3,2")
    np.testing.assert_array_equal(nrrd.read("mm.nrrd")[0], nrrd.read("pixels.nrrd")[0], strict=True)


@pytest.mark.parametrize("extension", ["nii", "nrrd", "mha"])
def test_eigenvalues_are_written_and_reduced(command, extension):
    save("a.nii")
    command.succeed("-i", "a.nii", "-o", f"all.{extension}", "hessian-eigenvalues", "--sigma", "3")
    command.succeed("-i", f"all.{extension}", "-o", "apart.nii", "reduce", "--how", "min")
    command.succeed(
        "-i", "a.nii", "-o", "joined.nii", *"hessian-eigenvalues --sigma 3 reduce --how min".split()
    )
    assert load("apart.nii").shape == (8, 9, 10)
    np.testing.assert_array_equal(load("apart.nii"), load("joined.nii"))


def test_stats(command):
    pixels, mask = save("=a,b.nii"), save("mask.nii", most=2)
    values = pixels[mask > 0]
    arguments = ["stats", "=a,b.nii", "--mask", "mask.nii", "--percentiles", "95,5"]
    expected = {"count": values.size, "nanCount": 0}
    expected |= {
        name: pytest.approx(getattr(values, name)()) for name in ("min", "max", "mean", "std", "sum")
    }
    percentiles = np.percentile(values, [95, 5]).tolist()
    assert json.loads(command.succeed(*arguments, "--json")) == {
        "file": "=a,b.nii",
        "percentiles": percentiles,
        **expected,
    }
    [row] = csv.DictReader(io.StringIO(command.succeed(*arguments, "--csv")))
    assert row.pop("file") == "'=a,b.nii"  # A spreadsheet would take it for a formula.
    assert {name: float(text) for name, text in row.items()} == expected | dict(
        zip(["p95", "p5"], percentiles, strict=True)
    )
    assert f"count       {values.size}\n" in command.succeed(*arguments)


def test_a_mistyped_step_suggests_the_right_one(command):
    save("a.nii")
    for typed, meant in [("gausian", "gaussian"), ("normalise", "normalize"), ("vessel", "vesselness")]:
        assert meant in command.refuse("-i", "a.nii", "-o", "out.nii", typed, status=2)


def test_a_preview_needs_no_output_and_tints_labels(command):
    save("a.nii")
    save("labels.nii", most=2)
    command.succeed("-i", "a.nii", "--preview", "out.png", "--overlay", "labels.nii")
    assert {path.name for path in Path().iterdir()} == {"a.nii", "labels.nii", "out.png"}
    red, green, blue = np.asarray(PIL.Image.open("out.png")).astype(int).transpose(2, 0, 1)
    assert (green == blue).all() and 0.2 < (red - green > 100).mean() < 0.6


def test_label_tables_name_the_segments(command):
    labels = np.zeros((4, 5, 6), "uint8")
    labels[1, 2:4, 5], labels[3, 0, 0] = 7, 2
    header = {"space": "LPS", "space directions": np.diag([1, 2, 3]), "space origin": [0, 0, 0]}
    names = {
        "Segment0_Name": '=1+1, "left"',
        "Segment0_LabelValue": "7",
        "Segment1_Name": "spleen",
        "Segment1_LabelValue": "2",
    }
    nrrd.write("a.seg.nrrd", labels, header | names)
    nrrd.write("b.nrrd", np.roll(labels, 1, 1) * (np.roll(labels, 1, 1) == 7), header)
    nrrd.write("ct.nrrd", np.arange(120.0).reshape(4, 5, 6), header)

    first, second = json.loads(command.succeed("stats", "ct.nrrd", "--labels", "a.seg.nrrd", "--json"))[
        "labels"
    ]
    assert (first["label"], first["name"]) == (2, "spleen")
    assert second == {
        "label": 7,
        "name": '=1+1, "left"',
        "count": 2,
        "volume": 12,
        "centroid": [1, 5, 15],
        "box": [1, 2, 5, 2, 4, 6],
        "mean": 50,
        "std": 3,
        "min": 47,
        "max": 53,
    }
    assert "spleen" in command.succeed("stats", "--labels", "a.seg.nrrd")
    first, second = csv.DictReader(io.StringIO(command.succeed("compare", "b.nrrd", "a.seg.nrrd", "--csv")))
    assert (first["dice"], first["hausdorff"]) == ("0", "NaN")
    assert (second["name"], second["dice"], second["hausdorff"]) == ('\'=1+1, "left"', "0.5", "2")
    nrrd.write("half.nrrd", labels / 2, header)
    assert "not whole numbers" in command.fail("compare", "b.nrrd", "half.nrrd")
