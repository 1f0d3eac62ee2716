#!/usr/bin/env python3
"""Times N4 and non-local means on an image that is on the device, and checks them against the CPU back end.

The scan is enlarged to 256 x 256 x 176 pixels, and given Rician noise of 3% of its range.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from timing import milliseconds

import voxa

STEPS: dict[str, Callable[..., Any]] = {
    "N4, unshrunk, 4 levels of 50 iterations": partial(voxa.n4, shrink=1, tolerance=0),
    "N4, by default": voxa.n4,
    "Non-local means": voxa.nonlocal_means,
    "Non-local means, Rician": partial(voxa.nonlocal_means, noise="rician"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "scan", type=Path, nargs="?", default=Path(__file__).parents[2] / "Data/brain_t1.nrrd"
    )
    clean = voxa.resample(voxa.read(parser.parse_args().scan), size=(256, 256, 176), dtype="float32").array
    noise = np.random.default_rng(1).normal(0, 0.03 * np.ptp(clean), (2, *clean.shape))
    image = np.hypot(clean + noise[0], noise[1]).astype(np.float32)
    resident = voxa.to_device(image)
    print("| Step | CPU, ms | Resident, ms |\n| --- | --: | --: |")
    for title, step in STEPS.items():
        on_cpu, on_device = partial(step, image, backend="cpu"), partial(step, resident, backend="opencl")
        if np.mean(np.abs(on_cpu() - on_device().numpy()) > 1e-2 * np.ptp(image)) > 1e-3:
            raise SystemExit(f"the results of {title} differ")
        print(f"| {title} | {milliseconds(on_cpu, 1):.4g} | {milliseconds(on_device, 5):.3g} |", flush=True)
    print(f"\n{voxa.last_run()}")


if __name__ == "__main__":
    main()
