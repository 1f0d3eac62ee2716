"""Vesselness and the Hessian's eigenvalues."""

import numpy as np
import pytest
from support import noise

import voxa


@pytest.mark.parametrize("shape", [(11, 14, 17), (19, 23)])
def test_the_eigenvalues_are_the_hessians(shape, backend):
    pixels, spacing = noise(shape), (1.5, 1, 0.8)[: len(shape)]
    matrices = np.zeros((*shape, len(shape), len(shape)))
    matrices[(..., *np.triu_indices(len(shape)))] = voxa.hessian(pixels, 1.5, spacing=spacing)
    expected = np.linalg.eigvalsh(matrices, "U")
    actual = voxa.hessian_eigenvalues(pixels, 1.5, spacing=spacing, backend=backend)
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-4 * np.abs(expected).max())


def shapes():
    """A tube along the first axis, a ball and a plate, each with the place of its middle."""
    z, y, x = np.indices((24, 24, 72))
    distances = [np.hypot(y - 12, x - 12), np.sqrt((z - 12) ** 2 + (y - 12) ** 2 + (x - 36) ** 2), x - 60]
    return sum(np.exp(-(distance**2) / 8) for distance in distances), [(12, 12, x) for x in (12, 36, 60)]


@pytest.mark.parametrize("contrast", [1e-3, 1, 3000])
def test_the_defaults_find_tubes_at_any_contrast(contrast, backend):
    pixels, (tube, ball, plate) = shapes()
    pixels = (contrast * pixels).astype("float32")
    found = voxa.vesselness(pixels, backend=backend)
    assert 0.8 < found[tube] <= 1 and found[ball] < 0.15 and found[plate] < 0.01
    assert voxa.vesselness(-pixels, backend=backend)[tube] == 0
    np.testing.assert_allclose(voxa.vesselness(-pixels, dark=True, backend=backend), found, atol=1e-6)


def test_sigmas_are_physical():
    pixels = noise()
    coarse = voxa.vesselness(pixels, (3, 5), spacing=2)
    assert coarse.max() > 0.01
    np.testing.assert_allclose(coarse, voxa.vesselness(pixels, (1.5, 2.5)), atol=1e-4 * coarse.max())
