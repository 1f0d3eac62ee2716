#!/usr/bin/env python3
"""Times seeded cases on the GPU beside CuPy and cuCIM, and beside their own neighbours.

A case's neighbours have each radius one larger, or the axes permuted. Each case is checked against the CPU.
"""

import argparse
import json
import multiprocessing
import re
import statistics
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from sweep_cases import Case, draw_cases, make_image
from timing import awaited, milliseconds

import voxa

Row = dict[str, Any]
brief_milliseconds = partial(milliseconds, repeats=9, budget=100)


def call(case: Case, image: Any, backend: str) -> Callable[[], Any]:
    spacing = None if isinstance(image, voxa.DeviceImage) else case.spacing
    return partial(getattr(voxa, case.step), image, spacing=spacing, backend=backend, **case.arguments)


def resident(case: Case) -> Callable[[], Any]:
    image = voxa.to_device(make_image(import_module("cupy"), case).get(), spacing=case.spacing)
    return call(case, image, "opencl")


def neighbours(case: Case) -> dict[str, Case]:
    larger = case.larger()
    return {"permuted": case.permuted()} | ({"larger": larger} if larger else {})


def prepare(case: Case, *, checks: bool) -> None:
    """Fills the libraries' disk caches with the case's programs, and checks its result."""
    cupy = import_module("cupy")
    image = make_image(cupy, case)
    for way in import_module("sweep_peers").ways(case):
        way(image)
    for neighbour in neighbours(case).values():
        resident(neighbour)()
    found = call(case, image, "opencl")().astype("float32")
    if checks:
        expected = cupy.asarray(call(case, image.get(), "cpu")())
        is_blended = "sigma" in case.arguments or case.step == "resample"
        allowed = int(is_blended) if expected.dtype.kind != "f" else 1e-3 * float(abs(expected).max())
        # A near-tie of two eigenvalues may be settled either way.
        allowed_share = 1e-4 if case.step == "vesselness" else 0
        if float((~(abs(found - expected.astype("float32")) <= allowed)).mean()) > allowed_share:
            raise RuntimeError(f"the back ends differ for {case}")
    del image, found
    cupy.get_default_memory_pool().free_all_blocks()
    voxa.release_cached_memory()


def on_gpu(case: Case) -> Row:
    cupy = import_module("cupy")
    image = make_image(cupy, case)
    row = {
        "peer": min(
            brief_milliseconds(awaited(partial(w, image))) for w in import_module("sweep_peers").ways(case)
        ),
        "voxa": brief_milliseconds(resident(case)),
        "tensor": brief_milliseconds(awaited(lambda: call(case, image, "opencl")())),
    }
    row |= {name: brief_milliseconds(resident(other)) for name, other in neighbours(case).items()}
    cupy.get_default_memory_pool().free_all_blocks()
    return row


def on_cpu(case: Case) -> Row:
    cases = {"voxa": case, **neighbours(case)}
    return {name: brief_milliseconds(call(one, make_image(np, one), "cpu")) for name, one in cases.items()}


def summarize(cases: list[Case], rows: list[Row]) -> None:
    def line(title: str, ratio: Callable[[Case, Row], float], needs: str, *, is_gain: bool) -> None:
        ratios = [
            (ratio(case, row), str(case)) for case, row in zip(cases, rows, strict=True) if needs in row
        ]
        if ratios:
            worst, name = min(ratios) if is_gain else max(ratios)
            misses = sum(value < 1 if is_gain else value > 3 for value, _ in ratios)
            mean = statistics.geometric_mean(value for value, _ in ratios)
            print(f"| {title} | {len(ratios)} | {mean:.2f} | {misses} | {worst:.2f}: `{name}` |")

    def beyond_window(case: Case, row: Row) -> float:
        return float(row["larger"] / row["voxa"] * case.window / neighbours(case)["larger"].window)

    def either_way(_: Case, row: Row) -> float:
        return float(max(row["permuted"] / row["voxa"], row["voxa"] / row["permuted"]))

    print(
        "\n| Ratio | Cases | Geometric mean | Below 1, or above 3 | Worst |\n| --- | --: | --: | --: | --- |"
    )
    line("Peer / resident", lambda _, row: row["peer"] / row["voxa"], "peer", is_gain=True)
    line("Peer / tensor to tensor", lambda _, row: row["peer"] / row["tensor"], "peer", is_gain=True)
    line("A radius one larger, beyond the window's growth", beyond_window, "larger", is_gain=False)
    line("The axes permuted, slower / faster", either_way, "permuted", is_gain=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=320)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", metavar="REGEX", help="the cases whose description it matches")
    parser.add_argument("--cpu", action="store_true", help="time the CPU back end, without peers")
    parser.add_argument("--jobs", type=int, default=8, help="processes that compile and check beforehand")
    parser.add_argument("--unchecked", action="store_true", help="do not compare with the CPU")
    parser.add_argument("--out", type=Path, help="a JSON file for every time, in milliseconds")
    options = parser.parse_args()
    cases = [case for case in draw_cases(options.count, options.seed) if re.search(options.only, str(case))]
    if not options.cpu:
        with ProcessPoolExecutor(options.jobs, multiprocessing.get_context("spawn")) as pool:
            list(pool.map(partial(prepare, checks=not options.unchecked), cases))
    rows = []
    for case in cases:
        rows.append((on_cpu if options.cpu else on_gpu)(case))
        print(case, *(f"{name} {time:.3g}" for name, time in rows[-1].items()), sep="; ", flush=True)
    if options.out:
        options.out.write_text(
            json.dumps([{"case": str(c)} | row for c, row in zip(cases, rows, strict=True)])
        )
    print(f"\n{voxa.last_run()}")
    summarize(cases, rows)


if __name__ == "__main__":
    main()
