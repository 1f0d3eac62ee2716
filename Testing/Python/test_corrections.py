"""Bias correction and non-local means."""

import dask.array as da
import numpy as np
import pytest
import SimpleITK as sitk
from support import assert_same

import voxa


def tissues(shape=(20, 36, 40)):
    z, y, x = np.indices(shape)
    return np.choose((x // 7 + y // 9 + z // 6) % 3, (0, 100, 160)).astype("float32")


def shading(shape=(20, 36, 40)):
    z, y, x = np.ogrid[tuple(slice(0, 1, length * 1j) for length in shape)]
    return np.exp(0.3 * x - 0.25 * y * y + 0.1 * z).astype("float32")


def noisy(image, sigma):
    return (image + np.random.default_rng(1).normal(0, sigma, image.shape)).astype("float32")


def spread(values):
    return values.std() / values.mean()


@pytest.mark.parametrize("arguments", [{}, {"shrink": 2}, {"shrink": (1, 3, 2), "mask": tissues() > 0}])
def test_n4_takes_off_a_shading(arguments, backend):
    image = noisy(tissues(), 1) * shading()
    corrected, field = (voxa.n4(image, **arguments, field=flag, backend=backend) for flag in (False, True))
    np.testing.assert_allclose(corrected * field, image, rtol=1e-5)
    assert spread((field / shading())[tissues() > 0]) < 0.02 < 0.1 < spread(shading())


def test_n4_is_simpleitks_recipe_with_itk_exact():
    image = sitk.GetImageFromArray(noisy(tissues(), 1).clip(0) * shading())
    mask = sitk.GetImageFromArray((tissues() > 0).astype("uint8"))
    stock = sitk.N4BiasFieldCorrectionImageFilter()
    stock.SetMaximumNumberOfIterations([5, 5])
    stock.SetConvergenceThreshold(0)
    stock.Execute(sitk.Shrink(image, [3, 2, 2]), sitk.Shrink(mask, [3, 2, 2]))
    expected = sitk.Exp(stock.GetLogBiasFieldAsImage(image))
    actual = voxa.n4(
        image, mask, shrink=(3, 2, 2), iterations=(5, 5), tolerance=0, field=True, itk_exact=True
    )
    np.testing.assert_allclose(sitk.GetArrayFromImage(actual), sitk.GetArrayFromImage(expected), rtol=1e-3)


def test_n4_of_odd_images():
    assert_same(voxa.n4(np.full((5, 6, 7), 9, "int16")), np.full((5, 6, 7), 9, "float32"))
    image = noisy(tissues(), 1) * shading()
    np.testing.assert_allclose(voxa.n4(image[3:4])[0], voxa.n4(image[3]), rtol=1e-3)
    holed = image.copy()
    holed[0, 0, 8:10] = np.nan, np.inf
    assert np.count_nonzero(~np.isclose(voxa.n4(holed), voxa.n4(image), rtol=0.01)) == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"mask": tissues() < 0}, "mask is empty"),
        ({"mask": tissues() == 0}, "no positive pixel within the mask"),
        ({"mask": np.pad([[[1]]], ((0, 19), (0, 35), (8, 31))), "shrink": 4}, "shrink of 1"),
        ({"iterations": [1] * 9}, "at most 8"),
    ],
)
def test_n4_names_what_it_cannot_do(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        voxa.n4(tissues(), **arguments)


@pytest.mark.parametrize(("gain", "offset"), [(1, 0), (1, -1000), (2.0**-30, 0)])
def test_nonlocal_means_denoise_whatever_the_unit(gain, offset, backend):
    clean = tissues() + 50
    result = (voxa.nonlocal_means(noisy(clean, 8) * gain + offset, backend=backend) - offset) / gain
    assert np.median(np.abs(result - clean)) < 0.6 * np.median(np.abs(noisy(clean, 8) - clean))


def test_nonlocal_means_do_not_darken_the_edge_as_stock_does(backend):
    image = noisy(np.full((8, 20, 20), 200), 8)
    result, stocks = (voxa.nonlocal_means(image, itk_exact=flag, backend=backend) for flag in (False, True))
    assert np.abs(result - 200).max() < 12 and stocks[0].mean() < 180


def test_rician_noise_loses_some_of_its_bias(backend):
    parts = np.random.default_rng(1).normal(0, 10, (2, 12, 20, 20))
    image = np.hypot(20 + parts[0], parts[1]).astype("float32")
    gaussian, rician = (voxa.nonlocal_means(image, kind, backend=backend) for kind in ("gaussian", "rician"))
    assert 20 < rician.mean() < gaussian.mean() - 0.5
    with pytest.raises(ValueError, match="negative pixels"):
        voxa.nonlocal_means(image - 20, "rician")


def test_nonlocal_means_leave_alone_what_is_masked_or_missing():
    image, mask = noisy(tissues() + 50, 8), tissues() > 0
    image[5, 5, 8] = np.nan
    result = voxa.nonlocal_means(image, "rician", mask=mask)
    assert_same(result[~mask], image[~mask])
    assert np.isnan(result).sum() == 1 and np.mean(result[mask] != image[mask]) > 0.9


def test_nonlocal_means_are_exact_on_dask():
    image, mask = noisy(tissues(), 8).astype("int16"), tissues() > 0
    lazy = voxa.nonlocal_means(da.from_array(image, (9, 20, 15)), mask=mask)
    assert_same(lazy.compute(), voxa.nonlocal_means(image, mask=mask))
    with pytest.raises(ValueError, match="whole length"):
        voxa.n4(da.from_array(image, 9))
