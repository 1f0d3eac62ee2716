"""Device images, devices and run reports."""

import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import SimpleITK as sitk
from support import MEASURING, VOLUME_FILTERS, assert_same, noise, run_python, some_arguments

import voxa


def test_a_chain_stays_on_the_device(opencl):
    expected = pixels = noise(dtype="int16")
    image = voxa.to_device(pixels)
    for function in (voxa.mean, voxa.median, voxa.curvature_flow, voxa.gradient_magnitude):
        expected = function(expected, backend="opencl")
        assert (voxa.last_run().uploaded_bytes, voxa.last_run().downloaded_bytes) == (
            pixels.nbytes,
            expected.nbytes,
        )
        image = function(image, backend="opencl")
        run = voxa.last_run()
        assert (run.backend, run.uploaded_bytes, run.downloaded_bytes, image.is_on_device) == (
            "opencl",
            0,
            0,
            True,
        )
    assert_same(image.numpy(), expected)


@pytest.mark.parametrize("name", VOLUME_FILTERS)
def test_each_filter_takes_a_device_image(name):
    function, arguments = getattr(voxa, name), some_arguments(name, (8, 9, 10))
    pixels, facts = noise((8, 2, 9, 10), "uint8"), {"spacing": (2, 1, 1.5), "channel_axis": 1}
    result = function(voxa.to_device(pixels, **facts), **arguments)
    expected = function(pixels, **arguments, **facts, backend=voxa.last_run().backend)
    assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
    assert_same(result.numpy(), expected)


@pytest.mark.parametrize("dtype", ["bool", "int64", "float16", ">i2"])
def test_types_that_the_device_lacks(dtype, backend):
    pixels = (noise() // 128).astype(dtype)
    assert_same(np.asarray(voxa.median(voxa.to_device(pixels), backend=backend)), voxa.median(pixels))


def test_components_can_be_filtered_further(backend):
    result = voxa.median(voxa.gradient(voxa.to_device(noise()), backend=backend), backend=backend)
    assert_same(result.numpy(), voxa.median(voxa.gradient(noise(), backend=backend), channel_axis=-1))


@pytest.mark.parametrize("name", ["gradient", "hessian"])
def test_components_stay_on_the_device(opencl, name):
    function = getattr(voxa, name)
    expected = function(noise(), backend="opencl")
    result = function(voxa.to_device(noise()), backend="opencl")
    assert (result.is_on_device, voxa.last_run().downloaded_bytes) == (True, 0)
    assert_same(result.numpy(), expected)
    median = voxa.median(result, backend="opencl")
    assert (voxa.last_run().uploaded_bytes, voxa.last_run().downloaded_bytes) == (0, 0)
    assert_same(median.numpy(), voxa.median(expected, channel_axis=-1))


def test_the_components_of_a_series_can_be_filtered_further(backend):
    pixels = noise((7, 2, 8, 9))
    result = voxa.median(
        voxa.gradient(voxa.to_device(pixels, channel_axis=1), backend=backend), backend=backend
    )
    expected = voxa.gradient(pixels, channel_axis=1, backend=backend)
    assert_same(result.numpy(), voxa.median(expected, channel_axis=(1, 4)))


def test_second_images_stay_on_the_device(opencl):
    moving, fixed = noise(seed=1), noise(seed=2)
    expected = voxa.warp(moving, voxa.demons(moving, fixed, backend="opencl"), backend="opencl")
    moving, fixed = voxa.to_device(moving), voxa.to_device(fixed)
    field = voxa.demons(moving, fixed, backend="opencl")
    assert (voxa.last_run().uploaded_bytes, voxa.last_run().downloaded_bytes) == (0, 0)
    warped = voxa.warp(moving, field, backend="opencl")
    assert (voxa.last_run().uploaded_bytes, voxa.last_run().downloaded_bytes) == (0, 0)
    assert_same(warped.numpy(), expected)
    assert_same(voxa.warp(moving, field, backend="cpu").numpy(), voxa.warp(moving.numpy(), field.numpy()))


@pytest.mark.parametrize("name", VOLUME_FILTERS)
def test_a_series_of_small_volumes_is_one_run(name, backend):
    function, arguments = getattr(voxa, name), some_arguments(name, (8, 9, 10))
    series = noise((3, 8, 9, 10), "uint8" if name == "fast_corners" else "float32")
    series[1] //= 4  # Diffusion measures each volume by itself.
    expected = np.stack([function(volume, **arguments, backend=backend) for volume in series])
    assert_same(function(series, **arguments, channel_axis=0, backend=backend), expected)
    assert (
        name in MEASURING | {"components", "keep_largest", "fill_holes", "reconstruct", "demons"}
        or voxa.last_run().slabs == 1
    )


def test_a_series_that_is_larger_than_the_device(opencl, monkeypatch):
    series = noise((12, 20, 20, 20))
    functions = (voxa.median, voxa.recursive_gaussian, voxa.gradient_diffusion, voxa.distance_map)
    expected = [function(series, channel_axis=0, backend="opencl") for function in functions]
    monkeypatch.setenv("VOXA_DEVICE_MEMORY", "300K")
    for function, result in zip(functions, expected, strict=True):
        assert_same(function(series, channel_axis=0, backend="opencl"), result)


def test_a_device_image_never_changes(backend, monkeypatch):
    monkeypatch.setenv("VOXA_BACKEND", backend)
    pixels = noise()
    image = voxa.to_device(pixels)
    assert image.is_on_device == (backend == "opencl")
    pixels[:] = 0
    image.numpy()[:] = 0
    with ThreadPoolExecutor(4) as threads:
        for result in threads.map(lambda way: voxa.median(image, backend=way).numpy(), ["cpu", backend] * 4):
            assert_same(result, voxa.median(noise()))
    assert_same(pickle.loads(pickle.dumps(image)).numpy(), noise())


def test_a_device_without_room(opencl, monkeypatch):
    monkeypatch.setenv("VOXA_DEVICE_MEMORY", "1M")
    pixels = noise((100, 64, 64))
    result = voxa.median(voxa.to_device(pixels), backend="opencl")
    assert voxa.last_run().slabs > 1
    assert not result.is_on_device
    assert_same(result.numpy(), voxa.median(pixels, backend="cpu"))


def test_to_host_gives_the_kind_that_was_given():
    image = sitk.GetImageFromArray(noise())
    image.SetSpacing((0.5, 1, 2))
    handle = voxa.mean(voxa.to_device(image), (2, 1, 0))
    assert handle.spacing == handle.to_host().GetSpacing() == (0.5, 1, 2)
    assert_same(sitk.GetArrayFromImage(handle.to_host()), voxa.mean(noise(), (0, 1, 2)))
    assert voxa.to_device(handle) is handle
    with pytest.raises(ValueError, match="spacing belongs in to_device"):
        voxa.mean(handle, spacing=2)


def test_the_report_names_a_listed_device(opencl):
    voxa.mean(noise((2, 8, 8, 8)), channel_axis=0, backend="opencl")
    run = voxa.last_run()
    assert run.device in [device.name for device in voxa.devices()]
    assert (run.cause, run.slabs) == ("requested", 1)
    assert run.seconds > 0


def test_the_report_gives_the_cause_of_a_fallback(opencl, monkeypatch):
    voxa.mean(noise())
    assert voxa.last_run().cause == "cpu_is_faster"
    monkeypatch.setenv("VOXA_BACKEND", "opencl")
    monkeypatch.setenv("VOXA_DEVICE_MEMORY", "1K")
    voxa.curvature_flow(noise())
    assert (voxa.last_run().backend, voxa.last_run().cause) == ("cpu", "device_unfit")


@pytest.mark.parametrize("preference", ["auto", "opencl"])
def test_a_mistyped_device_is_an_error(opencl, preference, monkeypatch):
    monkeypatch.setenv("VOXA_BACKEND", preference)
    monkeypatch.setenv("VOXA_DEVICE", "abacus")
    for call in (voxa.warm_up, lambda: voxa.mean(noise()), lambda: voxa.to_device(noise())):
        with pytest.raises(RuntimeError, match='VOXA_DEVICE is "abacus"'):
            call()


def test_each_thread_has_its_own_report():
    voxa.mean(noise())
    with ThreadPoolExecutor(1) as threads:
        assert threads.submit(voxa.last_run).result() is None
    assert voxa.last_run().backend == "cpu"


def test_a_machine_without_a_device(monkeypatch, tmp_path):
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path))
    printed = run_python("""
        import os
        voxa.warm_up()
        image = voxa.mean(voxa.to_device(np.full((4, 4), 3)))
        print(voxa.devices(), image.is_on_device, image.numpy().sum(), voxa.last_run().backend)
        os.environ["VOXA_BACKEND"] = "opencl"
        voxa.mean(image)
        print(voxa.last_run().cause)
        try:
            voxa.mean(image, backend="opencl")
        except RuntimeError as error:
            print(error)
    """)
    assert printed.startswith("[] False 48 cpu\nno_device\ncannot run on OpenCL")


def test_a_repeated_call_reads_its_own_images_and_keeps_none():
    image = voxa.to_device(noise())
    for seed in range(2, 5):
        a, b = noise(seed=seed), noise(seed=seed + 9)
        other = voxa.to_device(a)
        references = sys.getrefcount(other)
        assert_same(voxa.subtract(image, other).numpy(), noise() - a)
        assert_same(voxa.calc(image, "a - b", images={"b": voxa.to_device(b), "a": other}).numpy(), a - b)
        assert (
            voxa.crop(image, to=voxa.to_device(np.pad(a[seed:] + 1, [(seed, 0), (0, 0), (0, 0)]))).shape[0]
            == 11 - seed
        )
        assert sys.getrefcount(other) == references
