"""Masks work whatever their value."""

import numpy as np
import pytest
import SimpleITK as sitk
from scipy import ndimage
from support import assert_same

import voxa


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32"])
def test_the_object_is_every_pixel_that_is_not_zero(dtype, backend):
    for seed in range(12):
        random = np.random.default_rng(seed)
        values = [1, 7, 255] if dtype == "uint8" else [-9, -2, 1, 255]
        shape, radius = (
            random.integers(1, 12, 3),
            random.integers(0, 3, 3) if backend == "cpu" else np.arange(3),
        )
        mask = np.where(random.random(shape) < (0.1, 0.9)[seed % 2], random.choice(values, shape), 0).astype(
            dtype
        )
        window = 2 * radius + 1

        greatest = ndimage.maximum_filter(np.where(mask, mask.astype(int), -99), window, mode="nearest")
        grown = np.where((mask == 0) & (greatest > -99), greatest, mask).astype(dtype)
        assert_same(voxa.binary_dilate(mask, radius, shape="box", backend=backend), grown)
        shrunk = np.where(ndimage.minimum_filter(mask != 0, window, mode="nearest"), mask, 0).astype(dtype)
        assert_same(voxa.binary_erode(mask, radius, shape="box", backend=backend), shrunk)


@pytest.mark.parametrize("labels", [[0], [1], [-5], [2, 9]])
@pytest.mark.parametrize(
    ("shape", "radius"), [((14, 25, 30), (5, 9, 8)), ((4, 5, 70), (4, 5, 65)), ((8, 512, 259), (0, 1, 2))]
)
def test_a_ball_keeps_the_labels_whichever_way_it_is_computed(shape, radius, labels, backend):
    random, mask = np.random.default_rng(1), np.zeros(shape, "int16")
    mask.flat[random.choice(mask.size, 6)] = np.resize(labels, 6)
    offsets = np.ogrid[tuple(slice(-reach, reach + 1) for reach in radius)]
    ball = sum((offset / (reach + 0.5)) ** 2 for offset, reach in zip(offsets, radius, strict=True)) <= 1

    greatest = ndimage.grey_dilation(np.where(mask, mask, -99), footprint=ball, mode="constant", cval=-99)
    grown = np.where((mask == 0) & (greatest > -99), greatest, mask)
    assert_same(voxa.binary_dilate(mask, radius, backend=backend), grown)
    shrunk = np.where(ndimage.binary_erosion(grown, ball, border_value=1), grown, 0)
    assert_same(voxa.binary_erode(grown, radius, backend=backend), shrunk)
    inner = tuple(slice(reach, reach + length) for reach, length in zip(radius, shape, strict=True))
    closed = ndimage.binary_closing(np.pad(mask, np.transpose([radius] * 2)), ball)[inner]
    assert_same(voxa.binary_closing(mask, radius, backend=backend), np.where(closed, grown, 0))


def test_nan_is_no_label_of_a_large_mask(backend):
    mask = np.zeros((1024, 1024), "float32")
    mask[5, 5], mask[5, 6], mask[50, 50] = 2, np.nan, np.nan
    expected = mask.copy()
    expected[:64, :64] = voxa.binary_dilate(mask[:64, :64], backend=backend)
    assert np.isnan(expected).sum() == 2
    assert_same(voxa.binary_dilate(mask, backend=backend), expected)


def test_a_foreground_is_one_label_and_is_1_under_itk_exact():
    mask = np.uint8([[0, 1, 0, 0, 255, 0]])
    assert voxa.binary_dilate(mask).tolist() == [[1, 1, 1, 255, 255, 255]]
    assert voxa.binary_dilate(mask, foreground=255).tolist() == [[0, 1, 0, 255, 255, 255]]
    assert voxa.binary_dilate(mask, itk_exact=True).tolist() == [[1, 1, 1, 0, 255, 0]]


@pytest.mark.parametrize("inside_positive", [False, True])
@pytest.mark.parametrize("squared", [False, True])
@pytest.mark.parametrize("dimension", [2, 3])
def test_the_distance_maps_zero_has_stocks_sign(dimension, squared, inside_positive, backend):
    mask = np.pad(np.ones((4,) * dimension, "uint8"), 2)
    stock = sitk.SignedMaurerDistanceMap(sitk.GetImageFromArray(mask), inside_positive, squared, True)
    expected = sitk.GetArrayFromImage(stock)
    actual = voxa.distance_map(mask, squared=squared, inside_positive=inside_positive, backend=backend)
    assert (expected == 0).any()
    assert_same(np.signbit(actual), np.signbit(expected))


@pytest.mark.parametrize("squared", [False, True])
def test_a_mask_without_a_border_is_infinitely_far_from_one(squared, backend):
    empty = np.zeros((3, 4, 5), "uint8")
    assert (voxa.distance_map(empty, squared=squared, backend=backend) == np.inf).all()
    assert (voxa.distance_map(empty + 1, squared=squared, backend=backend) == -np.inf).all()
    stock = sitk.SignedMaurerDistanceMap(sitk.GetImageFromArray(empty), False, squared, True)
    exact = voxa.distance_map(empty, squared=squared, backend=backend, itk_exact=True)
    np.testing.assert_allclose(exact, sitk.GetArrayFromImage(stock), 1e-6)
