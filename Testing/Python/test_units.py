"""Lengths with units, widths at half maximum, antialiasing, and chosen types."""

import numpy as np
import pytest
import scipy.ndimage
from support import assert_same, noise

import voxa


def test_a_radius_may_be_a_length():
    pixels = noise()
    expected = voxa.median(pixels, (1, 2, 4))
    assert_same(voxa.median(pixels, "2mm", spacing=(2, 1, 0.5)), expected)
    assert_same(voxa.median(pixels, ("0.2cm", 2, "2000um"), spacing=(2, 1, 0.5)), expected)
    with pytest.raises((TypeError, ValueError), match="radius"):
        voxa.median(pixels, "2kg")


def test_fwhm_gives_scipys_gaussian(backend):
    pixels, spacing = noise(), np.array([3, 2, 0.9])
    sigmas = 5 / np.sqrt(8 * np.log(2)) / spacing
    expected = scipy.ndimage.gaussian_filter(pixels, sigmas, mode="nearest")
    actual = voxa.gaussian(pixels, fwhm=5, spacing=spacing, backend=backend)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=255e-5)
    with pytest.raises(ValueError, match="not both"):
        voxa.gaussian(pixels, 1, fwhm=5)


def test_antialiasing_removes_what_the_new_grid_cannot_hold(backend):
    stripes = np.tile(np.float32([0, 100]), (30, 45))
    assert np.ptp(voxa.resample(stripes, 3, backend=backend)) == 100
    np.testing.assert_allclose(
        voxa.resample(stripes, 3, antialias=True, backend=backend)[:, 1:-1], 50, atol=2
    )
    assert_same(voxa.resample(stripes, 0.5, antialias=True), voxa.resample(stripes, 0.5))


def test_any_steps_type_can_be_chosen(backend):
    pixels = noise(dtype="uint8")
    real = voxa.gaussian(pixels.astype("float32"), backend=backend)
    np.testing.assert_allclose(
        voxa.gaussian(pixels, dtype="float32", backend=backend), real, 1e-6, strict=True
    )
    assert_same(voxa.divide(pixels, 3, dtype="int16", backend=backend), np.rint(pixels / 3).astype("int16"))
    with pytest.warns(RuntimeWarning, match="clamped"):
        assert_same(voxa.add(pixels, 99, dtype=np.uint8, backend=backend), pixels.clip(0, 156) + 99)


def test_a_mistyped_name_suggests_the_right_one():
    with pytest.raises(AttributeError, match="did you mean 'gaussian'"):
        voxa.gausian(noise())
