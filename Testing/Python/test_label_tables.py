"""label_statistics() and compare(), against their definitions."""

import subprocess
import sys
from pathlib import Path

import dask.array as da
import numpy as np
import pytest
from scipy import ndimage
from support import OBLIQUE, noise

import voxa

SHAPE = (9, 140, 75)
SPACING = (2.5, 0.8, 1.1)


def patches(labels, dtype="uint32", seed=1):
    field = ndimage.gaussian_filter(noise(SHAPE, seed=seed), 2)
    edges = np.quantile(field, np.linspace(0, 1, len(labels) + 1)[1:-1])
    return np.array(labels, dtype)[np.digitize(field, edges)]


def check(table, labels, image):
    assert table["label"].tolist() == np.unique(labels[labels != 0]).tolist()
    for row, label in enumerate(table["label"]):
        places, values = np.argwhere(labels == label), image[labels == label].astype("float64")
        assert table["count"][row] == len(places)
        assert table["box"][row].tolist() == [*places.min(0), *places.max(0) + 1]
        assert (table["min"][row], table["max"][row]) == (np.nanmin(values), np.nanmax(values))
        np.testing.assert_allclose(table["volume"][row], len(places) * np.prod(SPACING), 1e-12)
        np.testing.assert_allclose(table["centroid"][row], places.mean(0) * SPACING, 1e-12)
        assert abs(table["mean"][row] - np.nanmean(values)) <= 1e-10 * np.nanmean(np.abs(values))
        np.testing.assert_allclose(table["std"][row], np.nanstd(values - np.nanmin(values)), 1e-10)


@pytest.mark.parametrize(
    ("values", "dtype"),
    [((0, 1, 2, 9), "uint8"), ((5, 0, 70000, 2**32 - 1), "uint32"), ((-3, 0, 4), "float32")],
)
def test_label_statistics(values, dtype, backend):
    labels = patches(values, dtype)
    image = np.where(noise(SHAPE, seed=2) > 250, np.nan, noise(SHAPE) - 99)
    check(voxa.label_statistics(labels, image, spacing=SPACING, backend=backend), labels, image)


def test_each_label_has_its_own_scale(backend):
    labels = patches((1, 2, 3, 4, 5), "uint8")
    image = (
        noise(SHAPE, "float64") * np.array([0, 1e-30, 1e30, 1e-7, 0, -1])[labels]
        + np.array([0, 0, 0, 1e3, 0.1, 0])[labels]
    )
    check(voxa.label_statistics(labels, image, spacing=SPACING, backend=backend), labels, image)


def test_many_labels_and_an_image_larger_than_the_device(backend, monkeypatch):
    labels, image = noise(SHAPE, "uint8", seed=3), noise(SHAPE)
    whole = voxa.label_statistics(labels, image, spacing=SPACING, backend=backend)
    check(whole, labels, image)
    monkeypatch.setenv("VOXA_DEVICE_MEMORY", "600K")
    np.testing.assert_equal(voxa.label_statistics(labels, image, spacing=SPACING, backend=backend), whole)


def test_they_are_exact_across_chunks():
    labels, image = patches((0, 1, 2, 2**31)), noise(SHAPE)
    image[:, :50] = np.nan
    table = voxa.label_statistics(
        da.from_array(labels, (5, 30, 40)), da.from_array(image, 50), spacing=SPACING
    )
    check(table, labels, image)


def test_an_images_centroids_are_points_and_x_comes_first():
    labels = np.zeros((4, 5, 6), "uint8")
    labels[1, 2:4, 5] = 7
    direction = np.reshape(OBLIQUE, (3, 3))
    table = voxa.label_statistics(voxa.Image(labels, spacing=SPACING, origin=(1, 2, 3), direction=direction))
    assert list(table) == ["label", "count", "volume", "centroid", "box"]
    assert table["box"].tolist() == [[5, 2, 1, 6, 4, 2]]
    np.testing.assert_allclose(table["centroid"], [direction @ np.multiply(SPACING, (5, 2.5, 1)) + (1, 2, 3)])


def surface_distances(a, b):
    surfaces = [mask & ~ndimage.binary_erosion(mask) for mask in (a, b)]
    return [ndimage.distance_transform_edt(~to, SPACING)[source] for source, to in (surfaces, surfaces[::-1])]


def test_compare(backend):
    a, b = patches((0, 0, 0, 4, 300, 8), "int16"), patches((0, 0, 300, 4, 5, 0), seed=2)
    table = voxa.compare(a, b, spacing=SPACING, backend=backend)
    assert table["label"].tolist() == [4, 5, 8, 300]
    for label, *figures in zip(*table.values(), strict=True):
        ours, theirs = a == label, b == label
        expected = [2 * (ours & theirs).sum() / (ours.sum() + theirs.sum()), np.nan, np.nan, np.nan]
        if ours.any() and theirs.any():
            there, back = surface_distances(ours, theirs)
            both = np.concatenate([there, back])
            expected[1:] = both.max(), max(np.percentile(there, 95), np.percentile(back, 95)), both.mean()
        np.testing.assert_allclose(figures, expected, 1e-10)


def test_what_is_no_image_of_labels_and_what_is_empty():
    for labels, words in [(noise(), "not whole numbers"), (noise(dtype="int64") << 40, "at most 32 bits")]:
        with pytest.raises(ValueError, match=words):
            voxa.label_statistics(labels)
    with pytest.raises(ValueError, match="another grid"):
        voxa.compare(noise(dtype="uint8"), noise(dtype="uint8")[1:])
    empty = np.zeros((4, 5), bool)
    assert voxa.label_statistics(empty, empty)["box"].shape == (0, 4)
    assert voxa.compare(empty, empty)["dice"].shape == (0,)


def test_the_nnunet_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = [sys.executable, Path(__file__).parents[2] / "Examples/nnunet_steps.py"]
    distance = np.linalg.norm((np.indices((12, 50, 60)).T - (6, 20, 33)) * (4, 1, 1), axis=-1).T
    voxa.write(
        voxa.Image(np.int16(distance < 18) * np.int16(100 + 9 * (distance < 9)), spacing=(1, 1, 4)),
        "scan.nii.gz",
    )
    subprocess.run([*example, "preprocess", "scan.nii.gz", "input.nrrd", "--spacing", "2"], check=True)
    scores = voxa.read("input.nrrd")
    assert scores.array.shape == (18, 18, 18)
    classes = voxa.Image(
        np.stack([1 - scores.array, scores.array - 1]), axes=("list", "z", "y", "x"), like=scores
    )
    voxa.write(classes, "classes.nrrd")
    subprocess.run([*example, "export", "classes.nrrd", "scan.nii.gz", "labels.nii.gz"], check=True)
    assert voxa.compare(voxa.read("labels.nii.gz"), distance < 9)["dice"][0] > 0.95
