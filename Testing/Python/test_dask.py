"""Dask arrays give, lazily, the very pixels that the whole array gives."""

import dask
import dask.array as da
import numpy as np
import pytest
from support import MEASURING, VOLUME_FILTERS, assert_same, noise, some_arguments

import voxa

NEED_EVERYTHING = {
    "curvature_diffusion",
    "distance_map",
    "fill_holes",
    "gaussian_derivative",
    "gaussian_gradient",
    "gaussian_gradient_magnitude",
    "gaussian_laplacian",
    "gradient_diffusion",
    "hessian",
    "hessian_eigenvalues",
    "recursive_gaussian",
    "reconstruct",
    "region_grow",
    "vesselness",
}


def check(function, pixels, chunks, **arguments):
    array = da.from_array(pixels, chunks)
    with dask.config.set(scheduler=lambda *_, **__: pytest.fail("it computed at once")):
        lazy = function(array, **arguments)
    expected = function(pixels, **arguments)
    assert (lazy.shape, lazy.dtype, lazy.chunks[: pixels.ndim]) == (
        expected.shape,
        expected.dtype,
        array.chunks,
    )
    assert_same(lazy.compute(), expected)
    corner = lazy.blocks[(-1,) * lazy.ndim]
    assert_same(corner.compute(), expected[tuple(slice(-length, None) for length in corner.shape)])


TESTED_ELSEWHERE = {"resample", "warp", "demons", "crop", "pad", "components", "keep_largest"} | MEASURING - {
    "vesselness"
}


@pytest.mark.parametrize("name", sorted(set(VOLUME_FILTERS) - TESTED_ELSEWHERE))
def test_each_filter_is_exact_or_refuses(name):
    function, arguments = getattr(voxa, name), some_arguments(name, (20, 23, 26)) | {"spacing": (1, 0.7, 1.3)}
    pixels = noise((20, 23, 26), "uint8")
    if name in NEED_EVERYTHING:
        with pytest.raises(ValueError, match=rf"{name} depends on the whole length.*rechunk\(\{{0: -1"):
            function(da.from_array(pixels, (7, 12, 9)), **arguments)
        check(function, np.stack([pixels, pixels[::-1]]), (1, -1, -1, -1), **arguments, channel_axis=0)
    else:
        check(function, pixels, (7, 12, 9), **arguments)


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (voxa.mean, {"radius": (5, 0, 3)}),
        (voxa.mean, {"radius": 30}),
        (voxa.box_mean, {"radius": (30, 4, 9)}),
        (voxa.gaussian, {"sigma": 2.5}),
        (voxa.dilate, {"radius": (3, 5, 4)}),
        (voxa.erode, {"radius": 6, "shape": "box"}),
        (voxa.curvature_flow, {"iterations": 4}),
    ],
)
def test_chunks_smaller_than_the_halo(function, arguments, backend):
    check(function, noise((17, 20, 41)), ((1, 2, 3, 10, 1), 4, 8), **arguments, backend=backend)


def test_a_recursive_filter_needs_only_its_own_axis_whole():
    check(voxa.gaussian_derivative, noise(), (3, -1, 5), axis=1)


@pytest.mark.parametrize("function", [voxa.mean, voxa.gradient, voxa.shift_scale])
def test_channels_and_wide_integers(function):
    pixels = noise((12, 3, 14), "int64")
    pixels[8:] += 2**32
    check(function, pixels, (4, 2, 5), channel_axis=1)


def test_different_calls_do_not_share_tasks():
    array = da.from_array(noise(), 6)
    calls = [{"sigma": 1}, {"sigma": 1.01}, {"sigma": 1, "spacing": 1.01}]
    results = dask.compute(*(voxa.gaussian(array, **call) for call in calls))
    assert_same(results, [voxa.gaussian(noise(), **call) for call in calls])
    assert voxa.mean(array).name == voxa.mean(array).name


def test_errors_come_at_the_call():
    array = da.from_array(noise(), 6)
    with pytest.raises(ValueError, match="radius"):
        voxa.mean(array, -1)
    with pytest.raises(ValueError, match="known size"):
        voxa.mean(array[array[:, 0, 0] > 9])
    with pytest.raises(TypeError, match="Dask"):
        voxa.to_device(array)
