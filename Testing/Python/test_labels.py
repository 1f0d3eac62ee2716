"""The steps for labels, against SciPy and SimpleITK."""

import dask
import dask.array as da
import numpy as np
import pytest
import SimpleITK as sitk
from scipy import ndimage
from support import assert_same, noise

import voxa

SHAPE = (13, 22, 71)
STRUCTURES = {"faces": ndimage.generate_binary_structure(3, 1), "full": np.ones((3, 3, 3))}


def speckle(share=0.3, labels=(1,), dtype="uint8", seed=1):
    random = np.random.default_rng(seed)
    return (random.choice(labels, SHAPE) * (random.random(SHAPE) < share)).astype(dtype)


def parts_of_each_label(pixels, structure):
    """Numbered by their first pixels."""
    parts = np.zeros(pixels.shape, int)
    for value in np.unique(pixels[pixels != 0]):
        own = ndimage.label(pixels == value, structure)[0]
        parts = np.where(own > 0, own + parts.max(), parts)
    _, firsts, inverse = np.unique(np.append(0, parts), return_index=True, return_inverse=True)
    return firsts.argsort().argsort()[inverse[1:]].reshape(pixels.shape)


@pytest.mark.parametrize("connectivity", STRUCTURES)
def test_components(connectivity, backend):
    share = 0.3 if connectivity == "faces" else 0.1
    mask, labels = speckle(share), speckle(2 * share, (7, 2**32 - 1), "uint32")
    expected = ndimage.label(mask, STRUCTURES[connectivity], "uint32")[0]
    assert_same(voxa.components(mask, connectivity, backend=backend), expected)
    is_large = np.bincount(expected.ravel()) >= 3
    is_large[0] = False
    large = voxa.components(mask, connectivity, min_size=3, backend=backend)
    np.testing.assert_array_equal(large, (is_large.cumsum() * is_large)[expected])
    separate = voxa.components(labels, connectivity, per_label=True, backend=backend)
    np.testing.assert_array_equal(separate, parts_of_each_label(labels, STRUCTURES[connectivity]))


def test_too_many_components_for_the_chosen_type(backend):
    assert voxa.components(speckle(0.005), dtype="uint8", backend=backend).dtype == "uint8"
    with pytest.raises(ValueError, match=r"there are \d+ components, but uint8 holds only 255"):
        voxa.components(speckle(), dtype="uint8", backend=backend)


def test_keep_largest(backend):
    pixels = np.array([[5, 0, 5, 5, 9, 0, 9, 9, 0, -2, -2, 0, 5, 5]], "int16")
    for arguments, expected in [
        ({}, [0, 0, 5, 5, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0]),
        ({"count": 2}, [0, 0, 5, 5, 9, 0, 9, 9, 0, 0, 0, 0, 0, 0]),
        ({"per_label": True}, [0, 0, 5, 5, 0, 0, 9, 9, 0, -2, -2, 0, 0, 0]),
    ]:
        assert_same(voxa.keep_largest(pixels, **arguments, backend=backend), np.int16([expected]))


@pytest.mark.parametrize("connectivity", STRUCTURES)
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("components", {"min_size": 2}),
        ("components", {"per_label": True}),
        ("keep_largest", {"count": 9}),
        ("keep_largest", {"count": 3, "per_label": True}),
    ],
)
def test_they_are_exact_and_lazy_across_chunks(name, arguments, connectivity):
    function = getattr(voxa, name)
    pixels = np.stack([speckle(share, (3, 4)) for share in (0.12, 0.5, 0)], 1)
    arguments = {"connectivity": connectivity, "channel_axis": 1, **arguments}
    with dask.config.set(scheduler=lambda *_, **__: pytest.fail("it computed at once")):
        lazy = function(da.from_array(pixels, (6, 2, 11, 30)), **arguments)
    assert_same(lazy.compute(), function(pixels, **arguments))


def test_fill_holes(backend):
    mask = speckle(0.7, (255,))
    for connectivity, structure in STRUCTURES.items():
        dense = mask | speckle(0.7, (255,), seed=2) if connectivity == "full" else mask
        expected = ndimage.binary_fill_holes(dense, structure).astype("uint8") * 255
        assert_same(voxa.fill_holes(dense, connectivity, backend=backend), expected)
    for axis in range(3):
        slices = [ndimage.binary_fill_holes(layer) for layer in np.moveaxis(mask, axis, 0)]
        assert_same(voxa.fill_holes(mask > 0, axis=axis, backend=backend), np.stack(slices, axis))
    assert_same(voxa.fill_holes(mask[:1] > 0, backend=backend)[0], ndimage.binary_fill_holes(mask[0]))


def test_each_labels_holes_get_that_label(backend):
    pixels = np.zeros((11, 20), "float32")
    pixels[1:10, 1:10], pixels[2:9, 2:9], pixels[4:7, 4:7], pixels[5, 5] = 8, 0, 3, 0
    pixels[1:4, 12:15], pixels[1, 13], pixels[2, 13] = 3, 8, 0  # Neither label closes this one by itself.
    expected = pixels.copy()
    expected[2:9, 2:9], expected[4:7, 4:7] = 8, 3
    assert_same(voxa.fill_holes(pixels, per_label=True, backend=backend), expected)


def test_an_empty_mask_gives_an_empty_result(backend):
    empty = np.zeros((4, 5, 6), "uint8")
    for function in (voxa.components, voxa.keep_largest, voxa.fill_holes):
        for arguments in ({}, {"per_label": True}):
            assert not function(empty, **arguments, backend=backend).any()


def test_opening_closing_and_contour_are_stocks(backend):
    labels = speckle(0.8, (1, 1, 1, 1, 1, 1, 2))
    image = sitk.GetImageFromArray(labels)
    for actual, expected in [
        (
            voxa.binary_opening(labels, (0, 1, 1), foreground=1, backend=backend),
            sitk.BinaryMorphologicalOpening(image, (1, 1, 0)),
        ),
        (
            voxa.binary_closing(labels, 1, foreground=2, backend=backend),
            sitk.BinaryMorphologicalClosing(image, (1, 1, 1), sitk.sitkBall, 2),
        ),
        (voxa.contour(labels, backend=backend), sitk.LabelContour(image)),
    ]:
        assert_same(actual, sitk.GetArrayFromImage(expected))
    for function, mask in ((voxa.binary_opening, speckle(0.95)), (voxa.binary_closing, speckle(0.05))):
        assert_same(
            function(mask * 200, backend=backend), function(mask, foreground=1, backend=backend) * 200
        )


def test_reconstruct(backend):
    mask = noise(SHAPE, "int16")
    marker = (mask - 40.5).astype("float32")
    expected = sitk.ReconstructionByDilation(
        sitk.GetImageFromArray(marker), sitk.GetImageFromArray(mask.astype("float32"))
    )
    assert_same(voxa.reconstruct(marker, mask, backend=backend), sitk.GetArrayFromImage(expected))
    with pytest.raises(ValueError, match="the marker is below the mask"):
        voxa.reconstruct(marker, mask, by="erosion", backend=backend)


def test_region_grow(backend):
    pixels = noise(SHAPE)
    parts = ndimage.label(pixels <= 70)[0]
    seeds = [np.argwhere(parts == part)[0] for part in np.bincount(parts.ravel()).argsort()[-3:-1]]
    expected = np.isin(parts, [parts[tuple(seed)] for seed in seeds]).astype("uint8")
    assert_same(voxa.region_grow(pixels, seeds, upper=70, backend=backend), expected)
    with pytest.raises(ValueError, match="index 13 along axis 0, where the image has 13"):
        voxa.region_grow(pixels, (13, 0, 0))


def test_label_interpolation_is_simpleitks(backend):
    labels = sitk.GetImageFromArray(speckle(0.9, (3, 7, 2**32 - 1), "uint32")[:12, :, :20])
    transform = sitk.Euler3DTransform((9, 9, 5), 0.1, 0.2, 0.3)
    for arguments in ({"new_spacing": 2}, {"new_spacing": 0.5}, {"transform": transform}):
        actual = voxa.resample(labels, **arguments, interpolation="label", backend=backend)
        expected = sitk.Resample(
            labels, actual, arguments.get("transform", sitk.Transform()), sitk.sitkLabelLinear
        )
        assert_same(sitk.GetArrayFromImage(actual), sitk.GetArrayFromImage(expected))


def test_it_is_the_default_for_labels_and_exact_on_dask():
    labels = speckle(0.9, (3, 7, 200))
    expected = voxa.resample(labels, 0.7, interpolation="label")
    resampled = voxa.resample(voxa.Image(labels, is_labels=True), 0.7)
    assert resampled.is_labels
    assert_same(resampled.array, expected)
    assert_same(voxa.resample(da.from_array(labels, 12), 0.7, interpolation="label").compute(), expected)


@pytest.mark.parametrize(
    "pair", [("nearest", "cubic"), ("linear", "cubic"), ("nearest", "linear"), ("nearest", "label")]
)
def test_interpolation_may_differ_by_axis(pair, backend):
    across, within = pair
    pixels = noise() // 64
    actual = voxa.resample(pixels, 0.7, interpolation=(across, within, within), backend=backend)
    slices = np.stack([voxa.resample(layer, 0.7, interpolation=within, backend=backend) for layer in pixels])
    expected = voxa.resample(slices, (0.7, 1, 1), interpolation=across, backend=backend)
    np.testing.assert_allclose(actual, expected, atol=1e-4)


@pytest.mark.parametrize("axis", [0, 3])
def test_argmax_gives_the_class_that_resampling_each_would(axis, backend):
    probabilities = np.moveaxis(noise((5, 11, 14, 17), "float64"), 0, axis)
    arguments = {"new_spacing": (0.4, 1.3, 0.6), "channel_axis": axis, "backend": backend}
    expected = voxa.resample(probabilities, **arguments).argmax(axis).astype("uint8")
    for make in (np.asarray, lambda array: da.from_array(array, 8)):
        assert_same(np.asarray(voxa.resample(make(probabilities), **arguments, reduce="argmax")), expected)
    with pytest.raises(ValueError, match="only linear and nearest"):
        voxa.resample(probabilities, **arguments, reduce="argmax", interpolation="cubic")
