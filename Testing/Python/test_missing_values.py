"""A NaN reaches no further than the step's window."""

import dask.array as da
import numpy as np
import pytest
from support import VOLUME_FILTERS, noise, some_arguments

import voxa

SHAPE = (21, 22, 23)
PLACE = (9, 10, 12)

# In pixels, with the default arguments. The others reach one pixel.
REACHES = {
    **dict.fromkeys(["recursive_gaussian", "hessian", "gaussian_derivative", "gaussian_laplacian"], 4),
    **dict.fromkeys(["gaussian_gradient", "gaussian_gradient_magnitude", "hessian_eigenvalues"], 4),
    **dict.fromkeys(["gradient_diffusion", "curvature_diffusion", "curvature_flow"], 5),
    **dict.fromkeys(["gaussian", "bilateral"], 3),
    "nonlocal_means": 5,
    **dict.fromkeys(["opening", "closing", "binary_opening", "binary_closing"], 2),
}
WITHOUT_REAL_RESULTS = {"fast_corners", "threshold", "cast", "components", "region_grow"}
WITH_OTHER_GRIDS = {"resample", "warp", "demons", "crop", "pad"}


def with_hole(pixels, value=np.nan):
    holed = pixels.copy()
    holed[PLACE] = value
    return holed


def distances(shape, scale=1):
    """From the hole, along the axis where it is greatest, in pixels of the input."""
    centres = (np.indices(shape) + 0.5) * scale - 0.5
    return np.abs(centres - np.reshape(PLACE, (3, 1, 1, 1))).max(axis=0)


@pytest.mark.parametrize(
    "name", sorted(set(VOLUME_FILTERS) - WITHOUT_REAL_RESULTS - WITH_OTHER_GRIDS - {"reconstruct"})
)
def test_one_nan_does_not_spoil_the_image(name, backend):
    pixels = noise(SHAPE)
    clean, holed = (
        getattr(voxa, name)(image, **some_arguments(name, SHAPE), backend=backend)
        for image in (pixels, with_hole(pixels))
    )
    far = distances(SHAPE) > REACHES.get(name, 1)
    np.testing.assert_allclose(holed[far], clean[far], rtol=0, atol=2.55, equal_nan=False)


@pytest.mark.parametrize("value", [np.nan, np.inf])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("sigma", [0.6, 2])
def test_a_recursive_gaussian_carries_it_four_sigma(sigma, dtype, value, backend):
    result = voxa.recursive_gaussian(with_hole(np.full(SHAPE, 7, dtype), value), sigma, backend=backend)
    assert not np.isfinite(result[PLACE])
    np.testing.assert_allclose(result[distances(SHAPE) > 4 * sigma], 7, 1e-3)


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize("sigma", [0.6, 9, 25])
def test_a_long_line_keeps_all_but_four_sigma(sigma, axis, backend):
    """A device cuts it into segments of 32 pixels, and those into rounds."""
    length = 9000
    places = [0, 31, 32, 999, 1000, 3007, 3008, 6016, length - 1]
    lines = np.full((2 * len(places), length), 7, "float32")
    lines[range(len(places)), places] = np.nan
    result = voxa.gaussian_derivative(
        lines if axis else lines.T.copy(), sigma, axis=axis, order=0, backend=backend
    )
    expected = np.full_like(lines, 7)
    for line, place in zip(expected, places, strict=False):
        line[abs(np.arange(length) - place) <= 4 * sigma] = np.nan
    np.testing.assert_allclose(result if axis else result.T, expected, 1e-3)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_cubic_carries_it_two_pixels(dtype, backend):
    result = voxa.resample(with_hole(np.full(SHAPE, 7, dtype)), 0.5, interpolation="cubic", backend=backend)
    away = distances(result.shape, 0.5)
    assert np.isnan(result[away < 0.5]).all()
    np.testing.assert_allclose(result[away > 2], 7, 1e-5)


@pytest.mark.parametrize("name", ["gradient_diffusion", "curvature_diffusion", "curvature_flow"])
def test_a_map_that_is_masked_with_nan_is_smoothed(name, backend):
    pixels = noise(SHAPE)
    pixels[:, :, 15:] = np.nan
    result = getattr(voxa, name)(pixels, 3, backend=backend)
    expected = getattr(voxa, name)(pixels[:, :, :15].copy(), 3, backend=backend)
    np.testing.assert_allclose(result[:, :, :12], expected[:, :, :12], rtol=0, atol=2.55)
    assert np.abs(result - pixels)[:, :, :12].mean() > 2.55


def test_demons_passes_over_a_nan(backend):
    fixed = voxa.gaussian(noise(SHAPE), 1.5)
    moving = np.roll(fixed, 1, axis=0)
    for pair in ((with_hole(moving), fixed), (moving, with_hole(fixed))):
        field = voxa.demons(*pair, iterations=30, backend=backend)
        assert np.isfinite(field).all()
        np.testing.assert_allclose(np.median(field, axis=(0, 1, 2)), (1, 0, 0), atol=0.15)


def test_itk_exact_lets_it_spoil_the_image_as_stock_does(backend):
    result = voxa.recursive_gaussian(with_hole(noise(SHAPE)), itk_exact=True, backend=backend)
    assert np.isnan(result).all()


def test_a_mask_is_never_dropped():
    pixels = noise()
    for masked in (np.ma.masked_greater(pixels, 99), da.ma.masked_greater(da.from_array(pixels, 5), 99)):
        with pytest.raises(TypeError, match="mask"):
            voxa.mean(masked)
