#!/usr/bin/env python3
"""Turns the JSON output of a voxa_benchmark run into the tables of docs/performance.md."""

import argparse
import json
import re
import statistics
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path


@dataclass
class Run:
    """Median milliseconds, keyed by workload, pixel type, edge length and way."""

    itk: str = ""
    times: dict[tuple[str, str, int, str], float] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)  # For each way, its device or library.
    peak_memory: dict[str, float] = field(default_factory=dict)

    def rows(self, edge: int, way: str) -> list[tuple[str, str]]:
        rows = [key[:2] for key in self.times if key[2:] == (edge, way) and key[0] != "limit"]
        if not rows:
            raise KeyError(f"*/{edge}/{way}")
        return rows

    def only(self, workloads: str) -> "Run":
        kept = {key: time for key, time in self.times.items() if re.match(f"limit|{workloads}", key[0])}
        return replace(self, times=kept)

    def context(self, ways: list[str]) -> str:
        return "; ".join([*(self.labels[way] for way in ways if self.labels.get(way)), self.itk])


def read_run(*paths: Path) -> Run:
    run = Run()
    for path in paths:
        report = json.loads(path.read_text(encoding="utf-8"))
        if context := report.get("context"):
            run.itk = f"ITK {context['itk_version']} on {context['threads']} threads."
        for case in report["benchmarks"]:
            if case.get("error_occurred"):
                raise ValueError(f"{case['run_name']} failed: {case['error_message']}")
            if case.get("aggregate_name") == "median" or case["repetitions"] == 1:
                workload, pixel, edge, way = case["run_name"].split("/")[:4]
                run.times[workload, pixel, int(edge), way] = case["real_time"]
                if "peak_MiB" in case:
                    run.peak_memory[way] = case["peak_MiB"]
                if case.get("label"):
                    run.labels[way] = case["label"]
    return run


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.0f}" if value >= 99.95 else f"{value:#.3g}"


def ratio(top: float | None, bottom: float | None) -> float | None:
    return None if top is None or bottom is None else top / bottom


def table(header: list[str], rows: list[list[str]]) -> str:
    """Without the columns that are empty."""
    rule = ["---", "---"] + ["--:"] * (len(header) - 2)
    shown = [column for column in range(len(header)) if any(row[column] for row in rows)]
    lines = [" | ".join(cells[column] for column in shown) for cells in [header, rule, *rows]]
    return "\n".join(f"| {line} |" for line in lines)


def title(workload: str) -> str:
    return workload.replace("_", " ").capitalize()


def gpu_table(run: Run) -> str:
    copy, duplex = (run.times["limit", "float", 512, limit] for limit in ("copy", "duplex"))
    rows = []
    for workload, pixel in run.rows(512, "resident"):
        stock, cupy, resident, round_trip = (
            run.times.get((workload, pixel, 512, way))
            for way in ("stock", "cupy", "resident", "host_to_host")
        )
        odd = ratio(ratio(run.times.get((workload, pixel, 301, "resident")), 301 / 512), resident)
        figures = [stock, cupy, resident, ratio(resident, copy), odd, round_trip, ratio(round_trip, duplex)]
        rows.append([title(workload), pixel, *map(number, figures)])
    header = ["Filter", "Pixels", "Stock, ms", "CuPy, ms", "Resident, ms", "/ copy", "Odd size"]
    text = f"Copy: {number(copy)} ms. Duplex: {number(duplex)} ms."
    return f"{text}\n\n{table([*header, 'Host to host, ms', '/ duplex'], rows)}"


def cpu_table(run: Run) -> str:
    rows = []
    for workload, pixel in run.rows(256, "cpu"):
        stock, cpu = (run.times.get((workload, pixel, 256, way)) for way in ("stock", "cpu"))
        rows.append([title(workload), pixel, *map(number, [stock, cpu, ratio(stock, cpu)])])
    return table(["Filter", "Pixels", "Stock, ms", "Voxa, ms", "Times faster"], rows)


def registration_table(run: Run) -> str:
    rows = []
    for workload, pixel in run.rows(256, "resident"):
        stock, *ours = (
            run.times[workload, pixel, 256, way] for way in ("stock", "cpu", "host_to_host", "resident")
        )
        figures = [figure for time in ours for figure in (time, stock / time)]
        rows.append([title(workload), pixel, *map(number, [stock, *figures])])
    header = [cell for way in ("CPU", "Host to host", "Resident") for cell in (f"{way}, ms", "Times faster")]
    return table(["Filter", "Pixels", "Stock, ms", *header], rows)


def memcpy_table(run: Run) -> str:
    rows = []
    for workload, pixel in run.rows(512, "cpu"):
        cpu, memcpy = run.times[workload, pixel, 512, "cpu"], run.times["limit", "float", 512, "memcpy"]
        rows.append([title(workload), pixel, *map(number, [cpu, memcpy, cpu / memcpy])])
    return table(["Filter", "Pixels", "Voxa, ms", "`memcpy`, ms", "/ `memcpy`"], rows)


def choice_table(run: Run) -> str:
    rows = []
    for workload, pixel in run.rows(128, "cpu"):
        ways = ("stock", "scipy", "cpu", "host_to_host", "auto")
        stock, scipy, cpu, opencl, auto = (run.times.get((workload, pixel, 128, way)) for way in ways)
        best = min(time for time in (stock, cpu, opencl) if time is not None)
        rows.append(
            [title(workload), pixel, *map(number, [stock, scipy, cpu, opencl, auto, ratio(auto, best)])]
        )
    header = [
        "Filter",
        "Pixels",
        "Stock, ms",
        "SciPy, ms",
        "CPU, ms",
        "OpenCL, ms",
        "Auto, ms",
        "Auto / best",
    ]
    return table(header, rows)


def flat_table(run: Run) -> str:
    rows = []
    for workload, pixel in run.rows(2048, "auto"):
        times = (run.times.get((workload, pixel, 2048, way)) for way in ("stock", "opencv", "auto"))
        rows.append([title(workload), "float", *map(number, times)])
    return table(["Filter", "Pixels", "Stock, ms", "OpenCV, ms", "Auto, ms"], rows)


def summary_table(run: Run) -> str:
    start = run.times["limit", "float", 0, "start"]
    first = run.times["mean_radius_1", "float", 128, "first_call"]
    rows = []
    for name, edge, way, peer, rival in (
        ("Resident", 512, "resident", "cupy", "CuPy"),
        ("CPU back end", 128, "cpu", "stock", "Stock ITK"),
        ("CPU back end", 128, "cpu", "scipy", "SciPy"),
    ):
        pairs = [
            (time, run.times.get((*key[:3], way)))
            for key, time in run.times.items()
            if key[2:] == (edge, peer)
        ]
        gains = [theirs / ours for theirs, ours in pairs if ours is not None]
        if not gains:
            continue
        figures = [statistics.geometric_mean(gains), min(gains)]
        rows.append([f"{name}, {edge} cubed", rival, str(len(gains)), *map(number, figures)])
    text = table(["Voxa", "Against", "Cases", "Times faster, geometric mean", "Least"], rows)
    return (
        f"{text}\n\nStarting the driver: {number(start)} ms. The first filter after it: {number(first)} ms."
    )


def scaling_table(run: Run) -> str:
    usual = run.times["scaling", "float", 512, "usual"]
    rows = []
    for way, memory in run.peak_memory.items():
        time = run.times["scaling", "float", 512, way]
        rows.append([title(way), "float", *map(number, [time, time / usual, memory])])
    return table(["Case", "Pixels", "Host to host, ms", "/ usual", "Peak host memory, MiB"], rows)


def auto_table(run: Run) -> str:
    """For each size, the filter on which Auto gains least over stock."""
    worst: dict[tuple[bool, int], tuple[float, str, float, float]] = {}
    for (workload, pixel, edge, way), auto in run.times.items():
        if way == "auto" and edge <= (512 if pixel.endswith("_2d") else 64):
            stock = run.times[workload, pixel, edge, "stock"]
            size = (not pixel.endswith("_2d"), edge)
            candidate = (auto / stock, workload, stock, auto)
            worst[size] = max(worst.get(size, candidate), candidate)
    if not worst:
        raise KeyError("*/16/auto")
    rows = [
        [" x ".join([str(edge)] * (3 if is_solid else 2)), title(name), *map(number, [stock, auto, share])]
        for (is_solid, edge), (share, name, stock, auto) in sorted(worst.items())
    ]
    return table(["Size", "Filter that gains least", "Stock, ms", "Auto, ms", "Auto / stock"], rows)


def corners_table(run: Run) -> str:
    rows = []
    for workload, pixel in run.rows(4096, "opencv"):
        peer, cpu, resident = (run.times[workload, pixel, 4096, way] for way in ("opencv", "cpu", "resident"))
        rows.append(
            [title(workload), "uchar", *map(number, [peer, cpu, peer / cpu, resident, peer / resident])]
        )
    return table(
        ["FAST-9", "Pixels", "OpenCV, ms", "CPU, ms", "Times faster", "Resident, ms", "Times faster"], rows
    )


# Each with the ways whose device or library its heading names.
TABLES = {
    "summary": (summary_table, ["resident", "cpu", "cupy", "scipy"]),
    "gpu": (gpu_table, ["resident", "cupy"]),
    "cpu": (cpu_table, ["cpu"]),
    "registration": (registration_table, ["resident", "cpu"]),
    "memcpy": (memcpy_table, ["cpu"]),
    "choice": (choice_table, ["host_to_host", "cpu", "scipy"]),
    "flat": (flat_table, ["opencv"]),
    "corners": (corners_table, ["resident", "cpu"]),
    "scaling": (scaling_table, ["resident"]),
    "auto": (auto_table, []),
}

# For each mark in the page, its table and the workloads that it shows.
FAMILIES = {
    "denoising": "median|bilateral|gradient_diffusion|curvature",
    "morphology": "dilate|distance",
    "resampling": "resample|warp",
}
PLACES = {name: (name, "") for name in TABLES}
for side in ("gpu", "cpu"):
    PLACES[side] = (side, f"(?!demons|{'|'.join(FAMILIES.values())})")
    PLACES |= {f"{side}-{family}": (side, workloads) for family, workloads in FAMILIES.items()}


def render(run: Run, name: str) -> str:
    """Raises KeyError if the run lacks what the table needs."""
    make, ways = TABLES[name]
    return f"{run.context(ways)}\n\n{make(run)}"


def write_table(run: Run, name: str, page: Path, place: str) -> None:
    text = render(run, name)
    marked = re.compile(rf"(?<=<!-- {place} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    rewritten, count = marked.subn(lambda _: text + "\n", page.read_text(encoding="utf-8"), count=1)
    if count != 1:
        raise ValueError(f"{page} has no place marked <!-- {place} -->")
    page.write_text(rewritten, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("run", type=Path, help="what --benchmark_out wrote")
    parser.add_argument("--page", type=Path, help="rewrite the table in this page instead of printing it")
    parser.add_argument("--place", help="the mark in the page, if it is not the table's name")
    arguments = parser.parse_args()
    try:
        run = read_run(arguments.run)
        if arguments.page is None:
            print(render(run, arguments.table))
        else:
            write_table(run, arguments.table, arguments.page, arguments.place or arguments.table)
    except KeyError as missing:
        sys.exit(f"{arguments.run} lacks {missing}")
    except (OSError, ValueError) as error:
        sys.exit(f"{arguments.run}: {error}")


if __name__ == "__main__":
    main()
