#!/usr/bin/env python3
"""Times CuPy's filters on resident 512 cubed noise, for comparison with voxa_benchmark on the same GPU."""

import statistics
import time
from collections.abc import Callable
from functools import partial

import cupy  # type: ignore[import-not-found]
from cupyx.scipy import ndimage  # type: ignore[import-not-found]


def milliseconds(work: Callable[[], object]) -> float:
    """The median of five runs, after one that compiles."""
    times = []
    for _ in range(6):
        start = time.perf_counter()
        work()
        cupy.cuda.Device().synchronize()
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times[1:])


def main() -> None:
    noise = cupy.random.default_rng(1).random((512, 512, 512), dtype=cupy.float32) * 3000
    print(f"CuPy {cupy.__version__}\n\n| Filter | Pixels | CuPy, ms |\n| --- | --- | --: |")
    for name, volume in (("float", noise), ("short", noise.astype(cupy.int16))):
        for radius in (1, 2):
            work = partial(ndimage.median_filter, volume, 2 * radius + 1, mode="nearest")
            print(f"| Median radius {radius} | {name} | {milliseconds(work):.4g} |")

    steps = cupy.arange(-5, 6) ** 2
    ball = steps[:, None, None] + steps[:, None] + steps <= 5.5**2
    wave = cupy.sin(20 * cupy.arange(512) / 512)
    blobs = wave[:, None, None] + wave[:, None] + wave > 1.1
    for filter_name, name, work in (
        ("Dilate ball 5", "short", partial(ndimage.grey_dilation, noise.astype(cupy.int16), footprint=ball)),
        (
            "Distance map, unsigned",
            "uchar",
            partial(ndimage.distance_transform_edt, ~blobs, float64_distances=False),
        ),
        ("Dilate binary ball 5", "uchar", partial(ndimage.binary_dilation, blobs, ball)),
    ):
        print(f"| {filter_name} | {name} | {milliseconds(work):.4g} |")


if __name__ == "__main__":
    main()
