"""Tensors of PyTorch, CuPy and JAX, on each device that the installed libraries have."""

import numpy as np
import pytest
from support import VOLUME_FILTERS, assert_same, noise, some_arguments

import voxa


class Maker:
    """Makes the tensors of one library on one device."""

    def __init__(self, name, place):
        self.name, self.place, self.module = name, place, pytest.importorskip(name)
        if place == "cuda" and not self._has_gpu():
            pytest.skip(f"{name} has no GPU")

    def _has_gpu(self):
        if self.name == "jax":
            return self.module.default_backend() == "gpu"
        return self.module.cuda.is_available()

    def __call__(self, array):
        if self.name == "torch":
            return self.module.from_numpy(array).to(self.place)
        if self.name == "jax":
            return self.module.device_put(array, self.module.devices(self.place)[0])
        return self.module.asarray(array)

    def numpy(self, tensor):
        if self.name == "torch":
            return tensor.cpu().numpy()
        return tensor.get() if self.name == "cupy" else np.asarray(tensor)

    def converted(self, tensor, name):
        return tensor.to(getattr(self.module, name)) if self.name == "torch" else tensor.astype(name)


@pytest.fixture(params=["jax cpu", "jax cuda", "torch cpu", "torch cuda", "cupy cuda"])
def make(request):
    return Maker(*request.param.split())


def assert_like(make, result, tensor, expected):
    assert (type(result), result.device) == (type(tensor), tensor.device)
    assert_same(make.numpy(result), expected)


@pytest.mark.parametrize("name", VOLUME_FILTERS)
def test_each_filter_takes_tensors(make, name):
    function, arguments = getattr(voxa, name), some_arguments(name, (8, 9, 10))
    facts = {
        "spacing": (2, 1, 1.5),
        "channel_axis": 0,
        "backend": "opencl" if make.place == "cuda" else "cpu",
    }
    pixels = noise((2, 8, 9, 10), "uint8")
    tensors = {key: make(value) for key, value in arguments.items() if np.ndim(value) > 1}
    result = function(make(pixels), **arguments | tensors, **facts)
    assert "through the host" not in voxa.last_run().reason
    assert_like(make, result, make(pixels), function(pixels, **arguments, **facts))


def test_a_strided_tensor_with_a_batch_and_channels(make):
    pixels, part = noise((2, 3, 12, 14, 17)), np.s_[:, 1:, ::2, 2:9, ::3]
    tensor = make(pixels)[part]
    expected = voxa.median(pixels[part], channel_axis=(0, 1))
    assert_like(make, voxa.median(tensor, channel_axis=(0, 1)), tensor, expected)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "bool", "int16"])
def test_a_tensor_keeps_its_type(make, dtype):
    if (make.name, dtype) == ("cupy", "bfloat16"):
        pytest.skip("CuPy has no such type")
    tensor = make.converted(make(noise() // 100), dtype)
    result = voxa.median(tensor)
    assert result.dtype == tensor.dtype
    reals = [make.numpy(make.converted(one, "float32")) for one in (tensor, result)]
    assert_same(reals[1], voxa.median(reals[0]))


def test_tensors_are_measured(make):
    pixels = noise()
    found = voxa.statistics(make(pixels), mask=make(pixels > 99))
    assert (found.count, found.min) == ((pixels > 99).sum(), pixels[pixels > 99].min())
    assert_same(voxa.to_device(make(pixels)).numpy(), pixels)


def test_a_gradient_is_refused(make):
    tensor = make(noise())
    if make.name == "cupy":
        pytest.skip("CuPy has no gradients")
    voxa.median(tensor)  # Its plan is now remembered.
    with pytest.raises(ValueError, match="image .*gradient"):
        if make.name == "torch":
            voxa.median(tensor.requires_grad_())
        else:
            make.module.grad(lambda image: voxa.median(image).sum())(tensor)


def test_complex_pixels_are_refused(make):
    with pytest.raises(TypeError, match="complex64"):
        voxa.median(make(noise(dtype="complex64")))


def test_a_call_follows_the_callers_stream():
    make = Maker("torch", "cuda")
    torch, pixels = make.module, noise((128, 128, 128))
    tensor, expected, sums = make(pixels), voxa.median(pixels), []
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        for shift in range(4):
            torch.cuda._sleep(50_000_000)  # The input is not yet written at the call,
            result = voxa.median(tensor + shift)
            torch.cuda._sleep(50_000_000)  # and the result not yet read when it is let go.
            sums.append(result + 1)
            del result
            voxa.median(voxa.to_device(pixels * 0))
    torch.cuda.synchronize()
    for shift, found in enumerate(sums):
        assert_same(make.numpy(found), expected + shift + 1)


@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_what_is_kept_does_not_follow_the_tensor(name):
    make, pixels = Maker(name, "cuda"), noise((80, 90, 100))
    tensor = make(pixels)
    image, same = voxa.to_device(tensor), voxa.cast(tensor, "float32")
    voxa.curvature_flow(tensor, 3)
    assert_same(make.numpy(tensor), pixels)
    tensor += 1
    assert_same(image.numpy(), pixels)
    assert_same(make.numpy(same), pixels)
