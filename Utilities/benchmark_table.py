#!/usr/bin/env python3
"""Turns the JSON output of one voxa_benchmark run into the tables of docs/performance.md."""

import argparse
import json
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Run:
    """Median milliseconds, keyed by workload, pixel type, edge length and way."""

    context: str
    times: dict[tuple[str, str, int, str], float] = field(default_factory=dict)
    peak_memory: dict[str, float] = field(default_factory=dict)

    def rows(self, edge: int, way: str) -> list[tuple[str, str]]:
        return [key[:2] for key in self.times if key[2:] == (edge, way) and key[0] != "limit"]


def read_run(path: Path) -> Run:
    report = json.loads(path.read_text(encoding="utf-8"))
    run = Run("")
    labels: dict[str, str] = {}
    for case in report["benchmarks"]:
        if case.get("error_occurred"):
            raise ValueError(f"{case['run_name']} failed: {case['error_message']}")
        if case.get("aggregate_name") == "median" or case["repetitions"] == 1:
            workload, pixel, edge, way = case["run_name"].split("/")[:4]
            run.times[workload, pixel, int(edge), way] = case["real_time"]
            if "peak_MiB" in case:
                run.peak_memory[way] = case["peak_MiB"]
            labels[way] = case.get("label", "")
    hardware = [labels[way] for way in ("resident", "cpu") if way in labels]
    context = report["context"]
    run.context = "; ".join([*hardware, f"ITK {context['itk_version']} on {context['threads']} threads."])
    return run


def number(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:#.3g}"


def table(header: list[str], rows: list[list[str]]) -> str:
    rule = ["---", "---"] + ["--:"] * (len(header) - 2)
    return "\n".join("| " + " | ".join(cells) + " |" for cells in [header, rule, *rows])


def title(workload: str) -> str:
    return workload.replace("_", " ").capitalize()


def gpu_table(run: Run) -> str:
    copy, duplex = (run.times["limit", "float", 512, limit] for limit in ("copy", "duplex"))
    rows = []
    for workload, pixel in run.rows(512, "resident"):
        stock, resident, round_trip = (
            run.times[workload, pixel, 512, way] for way in ("stock", "resident", "host_to_host")
        )
        figures = [stock, resident, resident / copy, round_trip, round_trip / duplex]
        rows.append([title(workload), pixel, *map(number, figures)])
    header = ["Filter", "Pixels", "Stock, ms", "Resident, ms", "/ copy", "Host to host, ms", "/ duplex"]
    text = f"Copy: {number(copy)} ms. Duplex: {number(duplex)} ms."
    for workload, pixel in run.rows(512, "first_call"):
        text += f" First call in a process: {number(run.times[workload, pixel, 512, 'first_call'])} ms."
    return f"{text}\n\n{table(header, rows)}"


def cpu_table(run: Run) -> str:
    rows = []
    for workload, pixel in run.rows(256, "cpu"):
        stock, cpu = (run.times[workload, pixel, 256, way] for way in ("stock", "cpu"))
        rows.append([title(workload), pixel, *map(number, [stock, cpu, stock / cpu])])
    return table(["Filter", "Pixels", "Stock, ms", "Voxa, ms", "Times faster"], rows)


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
        if way == "auto":
            stock = run.times[workload, pixel, edge, "stock"]
            size = (not pixel.endswith("_2d"), edge)
            candidate = (auto / stock, workload, stock, auto)
            worst[size] = max(worst.get(size, candidate), candidate)
    rows = [
        [" x ".join([str(edge)] * (3 if is_solid else 2)), title(name), *map(number, [stock, auto, ratio])]
        for (is_solid, edge), (ratio, name, stock, auto) in sorted(worst.items())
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


TABLES = {
    "gpu": gpu_table,
    "cpu": cpu_table,
    "corners": corners_table,
    "scaling": scaling_table,
    "auto": auto_table,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("run", type=Path, help="what --benchmark_out wrote")
    parser.add_argument("--page", type=Path, help="rewrite the table in this page instead of printing it")
    parser.add_argument("--place", help="the mark in the page, if it is not the table's name")
    arguments = parser.parse_args()
    place = arguments.place or arguments.table
    try:
        run = read_run(arguments.run)
        text = f"{run.context}\n\n{TABLES[arguments.table](run)}"
    except KeyError as missing:
        sys.exit(f"{arguments.run} lacks {missing}")
    except (OSError, ValueError) as error:
        sys.exit(f"{arguments.run}: {error}")

    if arguments.page is None:
        print(text)
        return
    marked = re.compile(rf"(?<=<!-- {place} -->\n).*?(?=<!-- end -->)", re.DOTALL)
    page, count = marked.subn(lambda _: text + "\n", arguments.page.read_text(encoding="utf-8"), count=1)
    if count != 1:
        sys.exit(f"{arguments.page} has no place marked <!-- {place} -->")
    arguments.page.write_text(page, encoding="utf-8")


if __name__ == "__main__":
    main()
