"""NumPy arrays: their types, memory layouts, axes and channels."""

import tracemalloc

import numpy as np
import pytest
import SimpleITK as sitk
from numpy.lib.stride_tricks import sliding_window_view
from support import VOLUME_FILTERS, assert_same, noise, some_arguments

import voxa


def windows(pixels, radius):
    padded = np.pad(pixels, [(reach, reach) for reach in radius], "edge")
    return sliding_window_view(padded, [2 * reach + 1 for reach in radius]).reshape(*pixels.shape, -1)


@pytest.mark.parametrize("dtype", ["uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64"])
def test_integers_are_rounded_unless_itk_exact(dtype):
    pixels = noise(dtype=dtype)
    mean = windows(pixels, (1, 0, 2)).mean(axis=-1)
    assert_same(voxa.mean(pixels, (1, 0, 2)), np.rint(mean).astype(dtype))
    assert_same(voxa.mean(pixels, (1, 0, 2), itk_exact=True), mean.astype(dtype))


@pytest.mark.parametrize("dtype", ["bool", "float16", "float32", "float64"])
@pytest.mark.parametrize("shape", [(9, 12), (5, 9, 12), (1, 9, 1)])
def test_other_types_and_shapes(dtype, shape):
    pixels = (noise(shape) // 128 if dtype == "bool" else noise(shape)).astype(dtype)
    assert_same(voxa.median(pixels), np.median(windows(pixels, [1] * len(shape)), axis=-1).astype(dtype))


def test_integers_beyond_32_bits():
    small = noise(dtype="int64")
    assert_same(voxa.mean(small + 2**40), voxa.mean(small) + 2**40)
    assert_same(voxa.median(small + 2**31), voxa.median(small) + 2**31)
    assert_same(voxa.binary_dilate(small, foreground=2**40), small)
    with pytest.raises(ValueError, match="itk_exact .* 32 bits"):
        voxa.mean(small + 2**40, itk_exact=True)
    with pytest.raises(ValueError, match=r"image .* 2\^53"):
        voxa.median(small + 2**60)


def unaligned(pixels):
    copy = np.frombuffer(b"?" + pixels.tobytes(), pixels.dtype, offset=1).reshape(pixels.shape)
    assert not copy.flags.aligned
    return copy


@pytest.mark.parametrize(
    "disguise",
    [
        unaligned,
        lambda pixels: np.repeat(pixels, 2, axis=2)[..., ::2],
        lambda pixels: pixels[::-1].copy()[::-1],
        lambda pixels: np.frombuffer(pixels.tobytes(), pixels.dtype).reshape(pixels.shape),
        lambda pixels: pixels.astype(pixels.dtype.newbyteorder()),
        memoryview,
    ],
    ids=["unaligned", "strided", "reversed", "read-only", "swapped", "memoryview"],
)
def test_any_memory_layout(disguise):
    pixels = noise(dtype="int16")
    disguised = disguise(pixels)
    result = voxa.gaussian(disguised, (1, 2, 0.5))
    assert_same(result, voxa.gaussian(pixels, (1, 2, 0.5)))
    assert result.flags.c_contiguous and result.flags.writeable
    assert np.array_equal(disguised, noise(dtype="int16"))


def test_contiguous_arrays_are_not_copied():
    def allocated_by_numpy(pixels, **arguments):
        tracemalloc.start()
        voxa.mean(pixels, **arguments)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak / pixels.nbytes

    pixels = noise((64, 128, 128))
    pixels.flags.writeable = False
    assert allocated_by_numpy(pixels) < 0.1
    assert allocated_by_numpy(pixels.reshape(2, 32, 128, 128), channel_axis=0) < 0.1
    assert allocated_by_numpy(pixels.T) < 0.1
    assert allocated_by_numpy(pixels.astype(">f4")) >= 1


def test_a_view_keeps_a_result_alive():
    view = voxa.mean(np.full((80, 80, 80), 5.0))[3]
    voxa.mean(np.zeros((80, 80, 80)))
    assert (view == 5).all()


def test_values_follow_the_arrays_axes():
    pixels = noise()
    image = sitk.GetImageFromArray(pixels)
    image.SetSpacing((0.5, 1.0, 2.0))
    expected = sitk.GetArrayFromImage(voxa.gaussian(image, (1, 2, 3)))
    assert_same(voxa.gaussian(pixels, (3, 2, 1), spacing=(2, 1, 0.5)), expected)
    expected = sitk.GetArrayFromImage(voxa.gaussian_derivative(image, axis=2))
    for arguments in ({}, {"axis": 0}, {"axis": -3}):
        assert_same(voxa.gaussian_derivative(pixels, spacing=(2, 1, 0.5), **arguments), expected)


@pytest.mark.parametrize("spacing", [(2, 0.5), (2, 1, 0.5)])
def test_components_follow_the_arrays_axes(spacing):
    dimension = len(spacing)
    position = np.moveaxis(np.indices([40] * dimension) - 20, 0, -1) * spacing
    slope = np.array([3.0, -5, 7])[:dimension]
    curvature = np.array([[1.0, 2, 3], [2, 4, 5], [3, 5, 6]])[:dimension, :dimension]
    pixels = position @ slope + (position @ curvature * position).sum(axis=-1) / 2
    centre = (20,) * dimension
    for gradient in (voxa.gradient, voxa.gaussian_gradient):
        np.testing.assert_allclose(gradient(pixels, spacing=spacing)[centre], slope, atol=0.01)
    triangle = curvature[np.triu_indices(dimension)]
    np.testing.assert_allclose(voxa.hessian(pixels, 1.5, spacing=spacing)[centre], triangle, atol=0.05)


def test_weights_in_an_array_give_the_radius():
    pixels, weights = noise(dtype="float64"), noise((1, 3, 5), "float64")
    expected = windows(pixels, (0, 1, 2)) @ weights.ravel()
    np.testing.assert_allclose(voxa.correlate(pixels, weights), expected, rtol=1e-12)
    np.testing.assert_allclose(
        voxa.correlate(pixels, weights.ravel(), radius=(0, 1, 2)), expected, rtol=1e-12
    )


@pytest.mark.parametrize("name", VOLUME_FILTERS)
@pytest.mark.parametrize("dimension", [2, 3])
def test_each_channel_is_filtered_by_itself(name, dimension):
    function, arguments = getattr(voxa, name), some_arguments(name, (8, 9, 10)[:dimension])
    channels = [noise((8, 9, 10)[:dimension], "uint8", seed) for seed in range(3)]
    results = [function(channel, **arguments) for channel in channels]
    for axis in (0, 1, dimension):
        actual = function(np.stack(channels, axis), **arguments, channel_axis=axis - dimension - 1)
        assert_same(actual, np.stack(results, axis))


def test_several_channel_axes():
    pixels = noise((2, 6, 7, 8, 3))
    result = voxa.mean(pixels, (0, 1, 2), channel_axis=(-1, 0))
    for time, colour in np.ndindex(2, 3):
        assert_same(result[time, ..., colour], voxa.mean(pixels[time, ..., colour], (0, 1, 2)))


def test_cast_warns_its_caller_of_clamping():
    with pytest.warns(RuntimeWarning, match="cast clamped 2 values") as caught:
        assert_same(voxa.cast([[-1.0, 2.6], [300, 4]], np.uint8), np.array([[0, 3], [255, 4]], "uint8"))
    assert caught[0].filename == __file__
