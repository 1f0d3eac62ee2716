#!/usr/bin/env python3
"""Times arithmetic, statistics and vesselness on images that are on the GPU, beside CuPy and cuCIM."""

import argparse
from collections.abc import Callable
from typing import Any

import cupy
import numpy as np
from cucim.skimage import filters
from timing import awaited, milliseconds

import voxa

Work = Callable[[], Any]
PERCENTILES = [0.5, 99.5]
SIGMAS = [1, 2, 3]


def require(holds: Any, what: str) -> None:
    if not holds:
        raise SystemExit(f"the results of {what} differ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--edge", type=int, default=512)
    shape = (parser.parse_args().edge,) * 3
    random = cupy.random.default_rng(1)
    a, b, m = (random.standard_normal(shape, cupy.float32) * 300 + mean for mean in (1000, 500, 0))
    x, y, mask = (voxa.to_device(array.get()) for array in (a, b, m))
    fused = cupy.fuse(kernel_name="calc")(lambda a, b, m: cupy.where(m > 0, (a - b) / 2, 0))

    def calc() -> Any:
        return voxa.calc(x, "where(m > 0, (x - b) / 2, 0)", images={"b": y, "m": mask})

    require(np.array_equal((x - y).numpy(), (a - b).get()), "subtract")
    require(np.array_equal(calc().numpy(), fused(a, b, m).get()), "calc")
    found = voxa.statistics(x, percentiles=PERCENTILES)
    require(np.isclose(found.std, float(a.std(dtype="float64")), rtol=1e-10), "statistics")
    require(np.allclose(found.percentiles, cupy.percentile(a, PERCENTILES).get()), "percentiles")
    require((voxa.otsu(x).numpy() != (a > filters.threshold_otsu(a)).get()).mean() < 0.02, "Otsu")

    # Each has Voxa's work, the peer's, and how many images it must read and write at least.
    cases: dict[str, tuple[Work, Work, float]] = {
        "Subtraction of two images": (lambda: voxa.subtract(x, y), lambda: a - b, 3),
        "`calc` of three images": (calc, lambda: fused(a, b, m), 4),
        "Mean, deviation and extremes": (
            lambda: voxa.statistics(x),
            lambda: (a.mean(), a.std(), a.min(), a.max()),
            1,
        ),
        "Two exact percentiles": (
            lambda: voxa.statistics(x, percentiles=PERCENTILES),
            lambda: cupy.percentile(a, PERCENTILES),
            1,
        ),
        "Otsu's threshold, and its mask": (lambda: voxa.otsu(x), lambda: a > filters.threshold_otsu(a), 1.25),
        "Vesselness at three scales": (
            lambda: voxa.vesselness(x, SIGMAS),
            lambda: filters.frangi(a, SIGMAS, black_ridges=False),
            2,
        ),
    }
    target = cupy.empty_like(a)
    copy = milliseconds(awaited(lambda: target.data.copy_from_device(a.data, a.nbytes)), 200)
    print(f"{voxa.last_run()}\n\nCuPy {cupy.__version__}. A copy takes {copy:.3f} ms.\n")
    print("| Work | Peer, ms | Voxa, ms | Times faster | Voxa / moving its bytes | Voxa / copy |")
    print("| --- | --: | --: | --: | --: | --: |")
    for title, (ours, theirs, images) in cases.items():
        peer, voxas = milliseconds(awaited(theirs), 5), milliseconds(ours, 50)
        ratios = f"{peer / voxas:.1f} | {voxas / (copy * images / 2):.2f} | {voxas / copy:.2f}"
        print(f"| {title} | {peer:.3g} | {voxas:.3g} | {ratios} |")
        cupy.get_default_memory_pool().free_all_blocks()


if __name__ == "__main__":
    main()
