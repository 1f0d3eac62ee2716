"""`device=`, and CUDA's memory, on the test drivers. Each test has a process of its own, which loads them."""

import os
import textwrap
from pathlib import Path

import pytest
from support import run_python

PRELUDE = """
import ctypes, os, sys, pytest, fake_cupy as cupy
from support import assert_same, noise
sys.modules["cupy"] = cupy
pixels = noise((64, 96, 96))
expected = voxa.median(pixels, backend="cpu")
"""


@pytest.fixture
def play(opencl, tmp_path_factory):
    if "FAULTY_DRIVER" not in os.environ:
        pytest.skip("the test drivers are not built")
    driver = Path(os.environ["FAULTY_DRIVER"])

    def run(faults, code, devices="pthread"):
        settings = {
            "OCL_ICD_VENDORS": str(driver),
            "LD_LIBRARY_PATH": str(driver.parent / "fake-cuda"),
            "FAULTS": faults,
            "POCL_DEVICES": devices,
            "VOXA_CACHE_DIR": str(tmp_path_factory.getbasetemp() / faults),
        }
        run_python(PRELUDE + textwrap.dedent(code), env=os.environ | settings, cwd=Path(__file__).parent)

    return run


def test_each_call_chooses_its_device(play):
    code = """
    from concurrent.futures import ThreadPoolExecutor
    devices = voxa.devices()
    assert len(devices) == 2

    def where(image, device=None):
        result = voxa.median(image, device=device)
        run = voxa.last_run()
        assert_same(np.asarray(result), expected)
        return run.device

    names = [device.name for device in devices]
    with ThreadPoolExecutor(2) as pool:
        for choices in (0, 1), devices, names:  # PoCL's basic device hangs if two threads share it.
            assert list(pool.map(where, [pixels] * 2, choices)) == names

    second = voxa.to_device(pixels, device=1)
    assert (where(second), voxa.last_run().uploaded_bytes) == (names[1], 0)
    assert where(second, 0) == names[0]
    assert where(voxa.to_device(second, device=0)) == names[0]
    assert_same(voxa.add(second, voxa.to_device(pixels, device=0)).numpy(), pixels * 2)
    assert voxa.statistics(pixels, device=1).max == pixels.max() and voxa.last_run().device == names[1]

    for device, error, message in [
        (2, ValueError, "matches no OpenCL device"),
        ("cuda:1", ValueError, "CUDA's device 1"),
        (1.0, TypeError, "device must be"),
    ]:
        with pytest.raises(error, match=message):
            voxa.median(pixels, device=device)
    with pytest.raises(ValueError, match="backend='cpu'"):
        voxa.median(pixels, device=0, backend="cpu")
    """
    play("gpu", code, "pthread basic")


def test_a_tensor_stays_on_its_device(play):
    code = """
    def check(result, expected):
        run = voxa.last_run()
        assert type(result) is cupy.ndarray
        assert (run.backend, run.uploaded_bytes, run.downloaded_bytes) == ("opencl", 0, 0)
        assert "host" not in run.reason
        assert_same(result.get(), expected)

    tensor = cupy.asarray(pixels)
    check(voxa.median(tensor), expected)
    check(voxa.median(tensor, device="cuda:0"), expected)
    check(voxa.median(tensor.T), expected.T)
    check(voxa.subtract(tensor, cupy.asarray(expected)), pixels - expected)
    for name, dtype, part, channels in [
        ("median", "float16", np.s_[:9, ::2, 3:12], None),
        ("median", "int64", np.s_[:4, :9, :9], 1),
        ("gradient", "float32", np.s_[:3, :9, :8], 0),
    ]:
        function = getattr(voxa, name)
        right = function(pixels.astype(dtype)[part], channel_axis=channels, backend="opencl")
        check(function(tensor.astype(dtype)[part], channel_axis=channels), right)
    assert_same(tensor.get(), pixels)
    image = voxa.to_device(tensor)
    tensor += 1
    assert_same(image.numpy(), pixels)
    """
    play("gpu cuda", code)


def test_a_result_outlives_the_pools_and_is_freed_once(play):
    code = """
    cuda, tensor = ctypes.CDLL("libcuda.so.1"), cupy.asarray(pixels)

    def held():
        return cuda.CountAllocations(), len(os.listdir("/proc/self/fd"))

    kept = voxa.median(tensor)
    voxa.median(tensor * 2)
    before = held()
    for factor in range(5):
        voxa.median(tensor * factor)
    assert held() == before
    voxa.release_cached_memory()
    assert cuda.CountAllocations() == 1
    assert_same(kept.get(), expected)
    del kept
    voxa.release_cached_memory()
    assert cuda.CountAllocations() == 0
    alive_at_exit = voxa.median(tensor)
    """
    play("gpu cuda", code)


def test_a_tensor_is_filtered_when_cuda_has_no_room(play):
    code = """
    for most in 1, 0:
        voxa.release_cached_memory()
        ctypes.CDLL("libcuda.so.1").LimitAllocations(most)
        assert_same(voxa.median(cupy.asarray(pixels)).get(), expected)
    assert "through the host, since cuMemCreate found no room" in voxa.last_run().reason
    """
    play("gpu cuda", code)


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ("gpu", "no OpenCL device is CUDA's device 0"),
        ("gpu cuda wrong-import", "the values did not come back"),
        ("gpu cuda crash-import", "sharing memory with CUDA"),
    ],
)
def test_without_the_route_a_tensor_goes_through_the_host(play, faults, cause):
    code = f"""
    result = voxa.median(cupy.asarray(pixels))
    assert type(result) is cupy.ndarray
    assert_same(result.get(), expected)
    reason = voxa.last_run().reason
    assert "the tensor went through the host" in reason and {cause!r} in reason, reason
    """
    play(faults, code)


def test_the_command_starts_the_device_while_it_reads_if_that_pays(play, tmp_path):
    code = f"""
    import pathlib, subprocess
    folder = pathlib.Path({str(tmp_path)!r})
    fields = ["NRRD0004", "type: uchar", "dimension: 2", "sizes: 3000 3000", "encoding: gzip", "", ""]
    (folder / "damaged.nrrd").write_bytes(chr(10).join(fields).encode() + pixels.tobytes())

    def loads_the_driver(*step):
        log = folder / step[0]
        command = ["voxa", "-i", folder / "damaged.nrrd", "-o", folder / "out.nrrd", *step]
        done = subprocess.run(command, env=os.environ | {{"FAULT_LOG": str(log)}}, capture_output=True)
        assert done.returncode == 1, done.stderr
        return log.exists()

    assert not loads_the_driver("mean")
    assert loads_the_driver("curvature-diffusion", "--iterations", "5000")
    """
    play("gpu", code)
