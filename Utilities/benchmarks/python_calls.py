#!/usr/bin/env python3
"""Times the Python package, NumPy to NumPy: beside the same filters in C++, and beside CuPy."""

import argparse
import json
import statistics
import subprocess
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from timing import milliseconds

import voxa

# By the C++ benchmark's name for them.
FILTERS = {"mean_radius_2": ("mean", {"radius": 2}), "gaussian_variance_4": ("gaussian", {"sigma": 2})}
TYPES = {"float": "float32", "short": "int16"}
WAYS = {"cpu": "cpu", "opencl": "host_to_host"}


def noise(edge: int, dtype: str) -> NDArray[Any]:
    return (np.random.default_rng(1).random((edge,) * 3, np.float32) * 3000).astype(dtype)


def cpp_milliseconds(program: str, case: str) -> float:
    command = [program, f"--benchmark_filter=^{case}/", "--benchmark_format=json"]
    (run,) = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["benchmarks"]
    if run.get("error_occurred"):
        raise SystemExit(f"{case} failed: {run['error_message']}")
    return float(run["real_time"])


def beside_cpp(program: str, backend: str) -> None:
    for title, (name, arguments) in FILTERS.items():
        for pixels, dtype in TYPES.items():
            case = f"{title}/{pixels}/256/{WAYS[backend]}"
            call = partial(
                getattr(voxa, name), noise(256, dtype), **arguments, backend=backend, itk_exact=True
            )
            # Taking turns spreads a shared host's noise over both.
            turns = [(cpp_milliseconds(program, case), milliseconds(call)) for _ in range(3)]
            cpp, python = (statistics.median(times) for times in zip(*turns, strict=True))
            print(f"| {name} | {dtype} | {backend} | {cpp:.3g} | {python:.3g} | {python / cpp:.2f} |")


def beside_cupy() -> None:
    import cupy
    from cupyx.scipy import ndimage

    # The Gaussian is cut off where ITK's is, at 5 pixels.
    rivals = {
        "mean": partial(ndimage.uniform_filter, size=5, mode="nearest"),
        "gaussian": partial(ndimage.gaussian_filter, sigma=2, truncate=2.5, mode="nearest"),
    }

    def through_cupy(name: str, volume: NDArray[Any]) -> Any:
        return cupy.asnumpy(rivals[name](cupy.asarray(volume)))

    print(f"CuPy {cupy.__version__}\n")
    print("| Filter | Pixels | CuPy, ms | Voxa, ms | Times faster |\n| --- | --- | --: | --: | --: |")
    volume = noise(512, "float32")
    for name, arguments in FILTERS.values():
        ours = partial(getattr(voxa, name), volume, **arguments, backend="opencl")
        # CuPy's Gaussian is a sampled one, and so only near ITK's.
        if np.abs(ours() - through_cupy(name, volume)).max() > (0.03 if name == "mean" else 30):
            raise SystemExit(f"the two results of {name} differ")
        theirs, voxas = milliseconds(partial(through_cupy, name, volume), 7), milliseconds(ours)
        print(f"| {name} | float32 | {theirs:.3g} | {voxas:.3g} | {theirs / voxas:.1f} |")
    print(f"\n{voxa.last_run()}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cpp", metavar="PROGRAM", help="compare with this voxa_benchmark, at 256 cubed")
    parser.add_argument("--backends", nargs="+", choices=WAYS, default=list(WAYS), help="for --cpp")
    parser.add_argument("--cupy", action="store_true", help="compare with CuPy, at 512 cubed")
    arguments = parser.parse_args()
    if not arguments.cpp and not arguments.cupy:
        parser.error("give --cpp, --cupy or both")
    if arguments.cupy:
        beside_cupy()
    if arguments.cpp:
        print("| Filter | Pixels | Back end | C++, ms | Python, ms | Python / C++ |")
        print("| --- | --- | --- | --: | --: | --: |")
        for backend in arguments.backends:
            beside_cpp(arguments.cpp, backend)


if __name__ == "__main__":
    main()
