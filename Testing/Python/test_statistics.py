"""Statistics, and the steps that measure an image before they map it, against NumPy and SimpleITK."""

import dask.array as da
import numpy as np
import pytest
import SimpleITK as sitk
from support import assert_same, noise

import voxa

PERCENTILES = [99.5, 0, 50, 0.5, 100, 33.3]
SHAPE = (23, 41, 59)


def spread(dtype, seed=1):
    """Over much of the type's range, and far denser in places."""
    values = np.random.default_rng(seed).standard_cauchy(SHAPE)
    if np.dtype(dtype).kind == "f":
        return values.astype(dtype)
    limits = np.iinfo(dtype)
    return (values * limits.max / 100).clip(limits.min, limits.max).astype(dtype)


def check(found, values):
    known = values[~np.isnan(values)].astype("float64")
    assert (found.count, found.nan_count) == (known.size, values.size - known.size)
    assert (found.min, found.max) == (known.min(), known.max())
    assert found.percentiles == np.percentile(known, PERCENTILES).tolist()
    assert found.sum == pytest.approx(known.sum(), rel=0, abs=1e-10 * np.abs(known).sum())
    assert found.mean == pytest.approx(known.mean(), rel=0, abs=1e-10 * np.abs(known).mean())
    assert found.std == pytest.approx(known.std(), rel=1e-10)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint32", "int32", "float32", "float64"])
def test_they_are_numpys(dtype, backend):
    pixels, mask = spread(dtype), noise(SHAPE) > 100
    check(voxa.statistics(pixels, percentiles=PERCENTILES, backend=backend), pixels)
    check(voxa.statistics(pixels, mask, PERCENTILES, backend=backend), pixels[mask])


def test_nan_is_left_out_and_counted(backend):
    pixels = np.where(noise(SHAPE) > 200, np.nan, spread("float32"))
    check(voxa.statistics(pixels, percentiles=PERCENTILES, backend=backend), pixels)


def test_each_kind_of_image():
    pixels, mask = spread("float32"), noise(SHAPE) > 100
    for make in (np.asfortranarray, voxa.to_device, voxa.Image, sitk.GetImageFromArray, np.ravel):
        check(voxa.statistics(make(pixels), make(mask.astype("uint8")), PERCENTILES), pixels[mask])
    series = np.stack([pixels, 2 * pixels])
    check(voxa.statistics(series, mask, PERCENTILES), series[:, mask])


def test_they_are_exact_on_dask():
    pixels, mask = spread("float32"), noise(SHAPE) > 100
    check(voxa.statistics(da.from_array(pixels, 20), da.from_array(mask, 30), PERCENTILES), pixels[mask])


def test_an_image_larger_than_the_device(opencl, monkeypatch):
    monkeypatch.setenv("VOXA_DEVICE_MEMORY", "200K")
    pixels = spread("float32")
    check(voxa.statistics(pixels, percentiles=PERCENTILES, backend="opencl"), pixels)


def test_an_empty_mask_and_bad_percentiles():
    found = voxa.statistics(noise(), noise() < 0, [50])
    assert (found.count, found.sum) == (0, 0)
    assert np.isnan([found.min, found.max, found.mean, found.std, *found.percentiles]).all()
    for percentile in (-1, 101, np.nan):
        with pytest.raises(ValueError, match="percentile"):
            voxa.statistics(noise(), percentiles=[percentile])
    with pytest.raises(ValueError, match="mask is empty"):
        voxa.normalize(noise(), mask=noise() < 0)


def test_normalize(backend):
    pixels, mask = spread("int16"), noise(SHAPE) > 100
    clipped = pixels.clip(*np.percentile(pixels[mask], [0.5, 99.5]))
    actual = voxa.normalize(pixels, mask=mask, percentiles=(0.5, 99.5), backend=backend)
    assert actual.dtype == "float32"
    np.testing.assert_allclose(actual, (clipped - clipped[mask].mean()) / clipped[mask].std(), atol=1e-5)
    assert not voxa.normalize(np.full((4, 5), 7), backend=backend).any()


def test_rescale_reaches_both_ends(backend):
    pixels = spread("float32")
    actual = voxa.rescale(pixels, lower=-1, upper=0.3, backend=backend)
    assert (actual.min(), actual.max()) == (-1, np.float32(0.3))
    np.testing.assert_allclose(actual, (pixels - pixels.min()) / np.ptp(pixels) * 1.3 - 1, atol=1e-6)


def two_classes(dtype):
    random = np.random.default_rng(1)
    return random.normal(random.choice([60, 170], SHAPE, p=[0.7, 0.3]), 25).clip(0, 255).astype(dtype)


@pytest.mark.parametrize("dtype", ["uint8", "int16", "float32"])
def test_otsu(dtype, backend):
    pixels = two_classes(dtype)
    stock = sitk.OtsuThreshold(sitk.GetImageFromArray(pixels), 0, 1, 256)
    assert_same(voxa.otsu(pixels, itk_exact=True, backend=backend), sitk.GetArrayFromImage(stock))

    def separation(above):
        return above.mean() * (1 - above.mean()) * (pixels[above].mean() - pixels[~above].mean()) ** 2

    above = voxa.otsu(pixels, backend=backend) == 1
    assert pixels[above].min() > pixels[~above].max()
    assert separation(above) > 0.9999 * max(separation(pixels > level) for level in range(90, 140))


def test_match_histogram(backend):
    pixels, reference = noise(SHAPE), two_classes("float32")[:9] * 3
    matched = voxa.match_histogram(pixels, reference, backend=backend)
    places = np.linspace(0, 100, 17)
    np.testing.assert_allclose(np.percentile(matched, places), np.percentile(reference, places), atol=0.1)
    assert (np.diff(matched.ravel()[pixels.argsort(axis=None)]) >= 0).all()
    stock = sitk.HistogramMatching(sitk.GetImageFromArray(pixels), sitk.GetImageFromArray(reference))
    exact = voxa.match_histogram(pixels, reference, itk_exact=True, backend=backend)
    assert_same(exact, sitk.GetArrayFromImage(stock))


@pytest.mark.parametrize("name", ["normalize", "rescale", "otsu", "match_histogram"])
def test_on_dask_a_step_measures_the_whole_array(name):
    pixels, function = two_classes("int16"), getattr(voxa, name)
    arguments = {"reference": noise()} if name == "match_histogram" else {"mask": noise(SHAPE) > 50}
    actual = function(da.from_array(pixels, 20), **arguments).compute()
    np.testing.assert_allclose(actual, function(pixels, **arguments), atol=1e-6, strict=True)


@pytest.mark.parametrize("how", ["mean", "sum", "min", "max", "std", "argmax"])
@pytest.mark.parametrize("axis", [0, 3])
def test_reduce(how, axis, backend):
    pixels = noise((5, 6, 7, 8), "int16") // 20
    expected = getattr(np, how)(pixels, axis)
    for make in (np.asarray, np.asfortranarray, lambda array: da.from_array(array, 4)):
        actual = np.asarray(voxa.reduce(make(pixels), how, channel_axis=axis, backend=backend))
        assert actual.dtype == {"min": "int16", "max": "int16", "argmax": "uint8"}.get(how, "float32")
        np.testing.assert_allclose(actual, expected, rtol=1e-7)


def test_reduce_needs_an_axis():
    with pytest.raises(ValueError, match="needs channel_axis"):
        voxa.reduce(noise(), "mean")
    pixels = noise((2, 4, 5, 6, 3))
    image = voxa.Image(pixels, axes=("time", "z", "y", "x", "vector"))
    with pytest.raises(ValueError, match="across"):
        voxa.reduce(image, "max")
    assert_same(voxa.reduce(image, "max", across="time").array, pixels.max(0))
    assert_same(voxa.reduce(image, "max", across="components").array, pixels.max(-1))
