#!/usr/bin/env python3
"""Benchmarks every filter beside the limits and each installed peer, and rewrites docs/performance.md."""

import argparse
import json
import re
import subprocess
import sys
from pathlib import Path

import benchmark_chart
import benchmark_peers
from benchmark_table import PLACES, read_run, write_table

# The cases that the page shows. Each is named workload/pixels/edge/way.
CASES = [
    r"/start$|/128/first_call|^scaling/|_2d/",
    r"^(?!demons).*/512/(copy|duplex|memcpy|stock|host_to_host|resident)",
    r"^demons.*/256/(host_to_host|resident)",
    r"^(mean|gaussian).*/float/512/cpu",
    r"^(?!demons).*/301/resident",
    r"/256/(memcpy|stock|cpu)",
    r"/128/(stock|cpu|auto|host_to_host)",
    r"/(16|64)/(stock|auto)",
    r"/(scipy|opencv|cupy)$",
]


def measure(program: Path, folder: Path, skip: str | None) -> None:
    def is_wanted(name: str) -> bool:
        return re.search("|".join(CASES), name) is not None and not (skip and re.search(skip, name))

    folder.mkdir(parents=True, exist_ok=True)
    peers = {"benchmarks": list(benchmark_peers.measure(is_wanted))}
    (folder / "peers.json").write_text(json.dumps(peers), encoding="utf-8")

    listing = subprocess.run([program, "--benchmark_list_tests"], check=True, capture_output=True, text=True)
    names = ["/".join(line.split("/")[:4]) for line in listing.stdout.split()]
    ways: dict[str, list[str]] = {}
    for name in filter(is_wanted, names):
        workload, rest = name.split("/", 1)
        ways.setdefault(workload, []).append(rest)
    wanted = "|".join(f"{workload}/({'|'.join(rest)})" for workload, rest in ways.items())
    subprocess.run(
        [program, f"--benchmark_filter=^({wanted})/", f"--benchmark_out={folder / 'voxa.json'}"], check=True
    )


def publish(folder: Path, page: Path) -> None:
    run = read_run(folder / "voxa.json", folder / "peers.json")
    for place, (table, workloads) in PLACES.items():
        try:
            write_table(run.only(workloads), table, page, place)
        except KeyError as missing:
            print(f"The table {place} stays as it was, since the run lacks {missing}")
        except ValueError as error:
            print(error)
    try:
        benchmark_chart.draw(run, page.with_suffix(".png"))
    except (ImportError, KeyError) as missing:
        print(f"The chart stays as it was: {missing}")


def main() -> None:
    root = Path(__file__).resolve().parent.parent
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=root / "build/test/bin/voxa_benchmark")
    parser.add_argument("--folder", type=Path, default=root / "build/benchmark", help="for the raw results")
    parser.add_argument("--page", type=Path, default=root / "docs/performance.md")
    parser.add_argument("--skip", metavar="REGEX", help="cases to leave out, such as /512/stock")
    parser.add_argument("--only", choices=("measure", "publish"), help="one half of the work")
    arguments = parser.parse_args()
    try:
        if arguments.only != "publish":
            measure(arguments.program, arguments.folder, arguments.skip)
        if arguments.only != "measure":
            publish(arguments.folder, arguments.page)
    except subprocess.CalledProcessError as error:
        sys.exit(f"{arguments.program} ended with status {error.returncode}")
    except (OSError, ValueError, re.error) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
