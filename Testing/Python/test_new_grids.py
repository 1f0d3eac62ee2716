"""On a new grid constants stay constant, labels stay labels, and vectors are not left unturned."""

import dask.array as da
import numpy as np
import pytest
import SimpleITK as sitk
from support import assert_same, noise

import voxa

INTERPOLATIONS = ("nearest", "linear", "cubic")
QUARTER_TURN = [[0, -1, 0, 5], [1, 0, 0, 0], [0, 0, 1, 0]]


def some_grid(random, dimension):
    """Half of the spacings put the last pixel's centre on the image's far edge, or past it."""
    choices = [0.3, 0.5, 0.7, 1, 1.25, 2, 2.5, 3, 40]
    if random.random() < 0.3:
        return {"size": random.integers(1, 15, dimension), "spacing": random.choice(choices, dimension)}
    return {
        "new_spacing": random.choice(choices, dimension),
        "spacing": random.choice(choices[:-1], dimension),
    }


@pytest.mark.parametrize("dtype", ["int16", "float32"])
@pytest.mark.parametrize("interpolation", INTERPOLATIONS)
def test_a_constant_stays_constant(interpolation, dtype, backend):
    for seed in range(60):
        random = np.random.default_rng(seed)
        pixels = np.full(random.integers(1, 10, random.integers(2, 4)), 100, dtype)
        arguments = some_grid(random, pixels.ndim) | {"interpolation": interpolation, "backend": backend}
        np.testing.assert_allclose(voxa.resample(pixels, **arguments), 100, 1e-5, err_msg=f"seed {seed}")
        if seed < 12:
            lazy = da.from_array(pixels, -1 if interpolation == "cubic" else 4)
            np.testing.assert_allclose(voxa.resample(lazy, **arguments), 100, 1e-5, err_msg=f"seed {seed}")


@pytest.mark.parametrize("slices", range(1, 9))
def test_the_last_slice_is_the_images_own(slices):
    ramp = np.arange(1, slices + 1, dtype="float32")[:, None, None] * np.ones((3, 3), "float32")
    result = voxa.resample(ramp, 1, spacing=(2.5, 1, 1))
    assert (result[0] == 1).all() and (result[-1] == slices).all()


def test_itk_exact_keeps_the_fill_value_on_the_far_edge():
    assert voxa.resample(np.full((5, 5), 100, "int16"), 2, itk_exact=True)[-1].tolist() == [0, 0, 0]


@pytest.mark.parametrize("wrap", [np.asarray, da.from_array])
def test_a_grid_that_misses_the_image_gets_a_warning(wrap):
    with pytest.warns(RuntimeWarning, match="wholly outside"):
        result = voxa.resample(wrap(noise((8, 8))), transform=[[1, 0, 8.1], [0, 1, 0]], fill=3)
    assert (np.asarray(result) == 3).all()
    assert (np.asarray(voxa.resample(wrap(noise((8, 8))), transform=[[1, 0, 6.9], [0, 1, 0]]))[0] > 0).all()


def test_a_field_that_misses_the_image_gets_a_warning():
    moving, field = voxa.Image(noise((8, 8))), np.zeros((8, 8, 2), "float32")
    far = voxa.Image(field, axes=("y", "x", "vector"), origin=(50, 0))
    with pytest.warns(RuntimeWarning, match="wholly outside"):
        voxa.warp(moving, far)
    field[..., 0] = -50
    assert_same(voxa.warp(moving, far).array, moving.array)


def test_labels_stay_within_the_inputs_set(backend):
    for seed in range(25):
        random = np.random.default_rng(seed)
        shape = random.integers(2, 10, 3)
        labels = voxa.Image(random.choice([0, 5, 40, 41], shape).astype("uint8"), is_labels=True)
        field = voxa.Image(random.normal(0, 1, (*shape, 3)).astype("float32"), axes=("z", "y", "x", "vector"))
        turn = np.eye(3, 4) + random.normal(0, 0.05, (3, 4))
        for result in (
            voxa.resample(labels, random.uniform(0.4, 2, 3), backend=backend),
            voxa.resample(labels, transform=turn, backend=backend),
            voxa.warp(labels, field, backend=backend),
            voxa.resample(voxa.median(voxa.to_device(labels)), 0.7, backend=backend).to_host(),
        ):
            assert result.is_labels and set(result.array.flat) <= {0, 5, 40, 41}, seed


def test_labels_that_are_blended_on_request_are_labels_no_more():
    labels = voxa.Image(np.uint8([[0, 40]] * 2), is_labels=True)
    for result in (
        voxa.resample(labels, 0.5, interpolation="linear"),
        voxa.resample(labels, 0.5, itk_exact=True),
    ):
        assert (result.is_labels, result.array[0].tolist()) == (False, [0, 10, 30, 40])
    assert not voxa.gaussian(labels).is_labels


@pytest.mark.parametrize("wrap", [np.asarray, da.from_array])
def test_a_boolean_array_is_labels(wrap):
    mask = noise() > 128
    expected = voxa.resample(mask.astype("uint8"), 0.6, interpolation="label").astype(bool)
    assert_same(np.asarray(voxa.resample(wrap(mask), 0.6)), expected)


def test_vectors_are_not_turned_unasked():
    pixels = noise((6, 6, 6, 3))
    for vectors in (
        sitk.GetImageFromArray(pixels, isVector=True),
        voxa.Image(pixels, axes=("z", "y", "x", "vector")),
        voxa.gradient(voxa.Image(pixels[..., 0])),
        voxa.gradient(voxa.to_device(pixels[..., 0])),
    ):
        with pytest.raises(ValueError, match="not its vectors; give no_reorient"):
            voxa.resample(vectors, transform=QUARTER_TURN)
        voxa.resample(vectors, transform=QUARTER_TURN, no_reorient=True)
        voxa.resample(vectors, transform=np.eye(3, 4) + np.eye(3, 4, 3))


def test_colours_and_channels_are_no_vectors():
    pixels = noise((6, 6, 6, 3), "uint8")
    expected = np.rot90(pixels, axes=(1, 2))
    for name in ("RGB-color", "channel"):
        assert_same(
            voxa.resample(voxa.Image(pixels, axes=(*"zyx", name)), transform=QUARTER_TURN).array, expected
        )
    colours = voxa.resample(sitk.GetImageFromArray(pixels, isVector=True), transform=QUARTER_TURN)
    assert_same(sitk.GetArrayFromImage(colours), expected)
    assert_same(voxa.resample(pixels, transform=QUARTER_TURN, channel_axis=3), np.rot90(pixels, -1))


def test_a_lazy_warp_keeps_the_field_that_it_was_given():
    pixels, field = noise(), noise((11, 14, 17, 3)) / 200
    expected, lazy = voxa.warp(pixels, field), voxa.warp(da.from_array(pixels, -1), field)
    field[...] = 0
    assert_same(lazy.compute(), expected)


def test_ties_under_a_scale_fall_as_in_stock(backend):
    image = sitk.GetImageFromArray(noise((12, 14, 16), "uint8"))
    image.SetSpacing((0.7, 0.8, 2))
    image.SetOrigin((-100, 50, 700))
    scale = sitk.ScaleTransform(3, (0.5, 1.5, 0.5))
    scale.SetCenter(image.TransformContinuousIndexToPhysicalPoint((8, 7, 6)))
    ours = voxa.resample(image, transform=scale, interpolation="nearest", itk_exact=True, backend=backend)
    theirs = sitk.Resample(image, scale, sitk.sitkNearestNeighbor)
    assert_same(sitk.GetArrayFromImage(ours), sitk.GetArrayFromImage(theirs))
