#!/usr/bin/env python3
"""Times calls from Python beside what limits them: copies, one large volume, a distance map, and so on."""

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from importlib import import_module
from typing import Any

import numpy as np
from timing import awaited, milliseconds
from workloads import make_input, opencv_workloads, takes_blobs, voxa_workloads

import voxa

CUBE = (512, 512, 512)
CALLS: dict[str, dict[str, Any]] = {
    "gaussian": {"sigma": 2},
    "mean": {"radius": 1},
    "median": {"radius": 1},
    "gradient": {},
}


def noise(shape: tuple[int, ...]) -> Any:
    return np.random.default_rng(1).random(shape, np.float32) * 3000


def table(*titles: str) -> Callable[..., None]:
    """Prints the head, and returns what prints a row."""
    print(f"\n| {' | '.join(titles)} |\n| --- |{' --: |' * (len(titles) - 1)}")
    return lambda name, *values: print(f"| {name} |", *(f"{value:.3g} |" for value in values), flush=True)


def finished(work: Callable[[], object]) -> float:
    return milliseconds(awaited(work))


def tensors() -> None:
    cupy, torch, jax = map(import_module, ("cupy", "torch", "jax"))
    pixels = noise(CUBE)
    image, held = voxa.to_device(pixels), [torch.from_numpy(pixels).cuda(), cupy.asarray(pixels)]
    held.append(jax.device_put(pixels))
    copy = finished(held[0].clone)
    row = table("Step", "Resident", "Resident + 1.5 copies", "PyTorch", "CuPy", "JAX")
    for name, arguments in CALLS.items():
        step = partial(getattr(voxa, name), **arguments, backend="opencl")
        resident = milliseconds(partial(step, image))
        row(name, resident, resident + 1.5 * copy, *(finished(partial(step, tensor)) for tensor in held))
    free = []
    for _ in range(10):
        for _ in range(1000):
            voxa.gaussian(held[0], 2)
        free.append(cupy.cuda.runtime.memGetInfo()[0] // 2**20)
    print(f"\nA copy takes {copy:.3g} ms. Free MiB after each 1000 Gaussians: {free}")


def batch() -> None:
    pixels = noise((400, 36, 64, 64))
    series, volume = voxa.to_device(pixels, channel_axis=0), voxa.to_device(pixels.reshape(360, 320, 512))
    row = table("Step", "400 volumes", "One volume", "Ratio")
    others = {"recursive_gaussian": {"sigma": 2}, "gradient_magnitude": {}, "dilate": {"radius": 2}}
    for name, arguments in (CALLS | others).items():
        step = partial(getattr(voxa, name), **arguments, backend="opencl")
        many, one = (milliseconds(partial(step, image)) for image in (series, volume))
        row(name, many, one, many / one)


def _duplex(up: int, down: int) -> float:
    torch = import_module("torch")
    hosts = [torch.ones(size, dtype=torch.uint8).pin_memory() for size in (up, down)]
    devices, streams = [host.cuda() for host in hosts], [torch.cuda.Stream() for _ in hosts]

    def both() -> None:
        for stream, target, source in zip(
            streams, (devices[0], hosts[1]), (hosts[0], devices[1]), strict=True
        ):
            with torch.cuda.stream(stream):
                target.copy_(source, non_blocking=True)

    return finished(both)


def _copy_to_fresh_memory(array: Any) -> float:
    threads = len(os.sched_getaffinity(0))

    def copy(pool: ThreadPoolExecutor) -> Any:
        fresh = np.empty_like(array)
        list(pool.map(np.copyto, np.array_split(fresh, threads), np.array_split(array, threads)))
        return fresh

    with ThreadPoolExecutor(threads) as pool:
        return milliseconds(partial(copy, pool), 5, 1000)


def vectors() -> None:
    pixels = noise(CUBE)
    image = voxa.to_device(pixels)
    row = table(
        "Step", "Resident", "Duplex", "Copy to fresh memory", "Resident + 1.3 of the longer", "Host to host"
    )
    for name in "gradient", "hessian":
        step = partial(getattr(voxa, name), backend="opencl")
        output = step(pixels)
        floors = _duplex(pixels.nbytes, output.nbytes), _copy_to_fresh_memory(output)
        del output
        resident = milliseconds(partial(step, image))
        row(
            name,
            resident,
            *floors,
            resident + 1.3 * max(floors),
            milliseconds(partial(step, pixels), 5, 1000),
        )


def _first_call(call: str, shape: tuple[int, ...], backend: str) -> float:
    code = (
        f"import time, numpy, voxa; x = numpy.resize(numpy.random.rand(100003).astype('float32'), {shape});"
        f"start = time.perf_counter(); y = voxa.{call}, backend='{backend}');"
        "print(time.perf_counter() - start)"
    )
    time.sleep(0.1)  # The driver is still letting go of the last process.
    return 1000 * float(subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout)


def first_calls() -> None:
    row = table("One call in a new process", "CPU", "OpenCL", "`Auto`", "`Auto` / the better")
    for call, shape in [
        ("curvature_diffusion(x", (300, 512, 512)),
        ("median(x, 2", (300, 512, 512)),
        ("bilateral(x, 1", (150, 256, 256)),
        ("gaussian(x, 2", (300, 512, 512)),
    ]:
        _first_call(call, shape, "opencl")  # It fills the disk cache.
        turns = [
            [_first_call(call, shape, backend) for backend in ("cpu", "opencl", "auto")] for _ in range(3)
        ]
        cpu, opencl, auto = map(statistics.median, zip(*turns, strict=True))
        row(f"`{call})` of {' x '.join(map(str, shape))}", cpu, opencl, auto, auto / min(cpu, opencl))


def balls() -> None:
    mask = make_input(np, (300, 512, 512), "uchar", is_blobs=True)
    radii = [1, 3, 5, 8, 15, 40, 100, (2, 15, 15), (30, 7, 12)]
    row = table("Binary dilation / distance map", "Distance map, ms", *map(str, radii))
    for backend in "opencl", "cpu":
        image = mask if backend == "cpu" else voxa.to_device(mask)
        whole = milliseconds(partial(voxa.distance_map, image, backend=backend))
        times = [
            milliseconds(partial(voxa.binary_dilate, image, radius, backend=backend)) for radius in radii
        ]
        row(backend, whole, *(one / whole for one in times))


def _on_cpu(image: Any) -> dict[str, float]:
    mask = (image > np.quantile(image, 0.6)).astype("uint8")
    calls: dict[str, tuple[Any, dict[str, Any]]] = {
        **{name: (image, arguments) for name, arguments in CALLS.items()},
        **{name: (image, {}) for name in ("hessian", "gradient_diffusion")},
        **{name: (mask, {}) for name in ("components", "fill_holes", "distance_map")},
        "binary_dilate": (mask, {"radius": 2}),
        "label_statistics": (mask, {"image": image}),
        "resample": (image, {"size": image.shape}),
        "warp": (image, {"field": np.full((*image.shape, 3), 0.3, "float32")}),
    }
    return {
        name: milliseconds(partial(getattr(voxa, name), pixels, **arguments, backend="cpu"), 15, 300)
        for name, (pixels, arguments) in calls.items()
    }


def short_rows() -> None:
    image = voxa.gaussian(noise((3, 1024, 1024)), 3, backend="cpu")
    long, short = _on_cpu(image), _on_cpu(np.moveaxis(image, 0, -1).copy())
    row = table("On the CPU", "3 x 1024 x 1024", "1024 x 1024 x 3", "Ratio")
    for name in long:
        row(f"`{name}`", long[name], short[name], short[name] / long[name])


def opencv() -> None:
    shape = (2048, 2048)
    theirs = opencv_workloads(np, import_module("cv2"), shape)
    row = table("2048 x 2048 on the CPU", "OpenCV", "Voxa", "Voxa / OpenCV")
    for name, ours in voxa_workloads(voxa, shape).items():
        for pixel in "float", "short":
            image = make_input(np, shape, pixel, takes_blobs(name))
            calls = partial(theirs[name], image), partial(ours, image, backend="cpu")
            # Taking turns spreads a shared host's noise over both.
            turns = [[milliseconds(call, 15, 20) for call in calls] for _ in range(3)]
            other, own = map(statistics.median, zip(*turns, strict=True))
            row(f"{name}, {pixel}", other, own, own / other)


def main() -> None:
    parts: dict[str, Callable[[], None]] = {
        part.__name__: part for part in (first_calls, tensors, batch, vectors, balls, short_rows, opencv)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--parts", nargs="+", choices=parts, default=list(parts))
    for name in parser.parse_args().parts:
        parts[name]()
    print("\nTimes are in milliseconds, on", voxa.devices())


if __name__ == "__main__":
    main()
