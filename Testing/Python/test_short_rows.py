"""An image with a short last axis is filtered by way of a transposed one, which must not show."""

from functools import partial

import dask.array as da
import numpy as np
import pytest
from support import assert_same, noise

import voxa

EXACT = {
    "mean": {"radius": (1, 2, 1)},
    "median": {"radius": (0, 1, 2)},
    "dilate": {"radius": (2, 1, 3)},
    "binary_closing": {"radius": (1, 0, 2)},
    "contour": {},
    "fill_holes": {},
}
REAL = {
    "gaussian": {"sigma": (1, 2, 3)},
    "recursive_gaussian": {"sigma": (3, 1, 2)},
    "gradient_magnitude": {},
    "laplacian": {},
    "distance_map": {},
    "curvature_flow": {},
    "gradient_diffusion": {},
}
SPACING = (1, 0.7, 2.5)


def by_long_rows(name, pixels, arguments, backend):
    """The caller brings the long axis last."""
    order = np.argsort(pixels.shape)
    turned = {key: np.take(value, order) for key, value in (arguments | {"spacing": SPACING}).items()}
    result = getattr(voxa, name)(pixels.transpose(order).copy(), **turned, backend=backend)
    return result.transpose(np.argsort(order))


@pytest.mark.parametrize("shape", [(5, 100, 6), (100, 7, 4)])
@pytest.mark.parametrize("name", [*EXACT, *REAL])
def test_short_rows_give_what_long_ones_do(name, shape, backend):
    pixels, arguments = noise(shape, "int16") // 100, (EXACT | REAL)[name]
    pixels = pixels if name in EXACT else pixels.astype("float32")
    found = getattr(voxa, name)(pixels, **arguments, spacing=SPACING, backend=backend)
    expected = by_long_rows(name, pixels, arguments, backend)
    np.testing.assert_allclose(found, expected, atol=0 if name in EXACT else 1e-4, strict=True)


@pytest.mark.parametrize("labels", [1, 3])
def test_a_large_mask_with_short_rows_is_dilated_as_with_long_ones(labels, backend):
    values = noise((300, 900, 4), "uint8")
    mask = np.where(values < labels, values + 1, 0).astype("uint8")
    arguments = {"radius": (1, 3, 2)}
    found = voxa.binary_dilate(mask, **arguments, backend=backend)
    assert_same(found, by_long_rows("binary_dilate", mask, arguments, backend))


def test_corners_are_still_sought_in_each_slice():
    pixels = noise((100, 12, 12), "uint8")
    assert_same(voxa.fast_corners(pixels), voxa.fast_corners(pixels, channel_axis=0))


@pytest.mark.parametrize("chunks", [(200, 40, 10), (50, 20, 40), (50, 40, 5)])
@pytest.mark.parametrize("width", [10, 40])
@pytest.mark.parametrize(
    "step", [partial(voxa.gaussian, sigma=1.5), partial(voxa.curvature_flow, iterations=2)]
)
def test_chunks_give_the_bits_of_the_whole_array(step, chunks, width):
    pixels = noise((200, 40, width))
    lazy = step(da.from_array(pixels, chunks), backend="cpu")
    assert_same(lazy.compute(), step(pixels, backend="cpu"))
