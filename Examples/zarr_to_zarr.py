#!/usr/bin/env python3
"""Smooths a Zarr array of any size into another, on a dask.distributed cluster with one device a worker.

Without --scheduler it starts a worker for each GPU of this machine. On a cluster of several machines, start
each worker as `VOXA_DEVICE=0 dask worker ADDRESS --nthreads 1`, with its own device's index.
"""

import argparse
import os
from contextlib import ExitStack
from typing import Any

import dask.array as da
from distributed import Client, Nanny, Scheduler, SpecCluster

import voxa


def local_cluster(cpu_workers: int, memory_limit: str | None) -> Any:
    settings = [{"VOXA_DEVICE": str(device.index)} for device in voxa.devices() if device.is_gpu]
    settings = settings or [{"VOXA_BACKEND": "cpu"}] * cpu_workers
    # A worker runs one chunk at a time, since Voxa spreads that over the worker's share of the cores.
    cores = {"ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS": str(max((os.cpu_count() or 1) // len(settings), 1))}
    options = {"nthreads": 1, "memory_limit": memory_limit or 1 / len(settings)}
    return SpecCluster(
        scheduler={"cls": Scheduler, "options": {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}},
        workers={
            f"voxa-{number}": {"cls": Nanny, "options": options | {"env": setting | cores}}
            for number, setting in enumerate(settings)
        },
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input")
    parser.add_argument("output", help="it must not exist yet")
    parser.add_argument("--sigma", type=float, default=1.5, help="in the units of --spacing")
    parser.add_argument("--spacing", type=float, nargs="+", help="in the order of the array's axes")
    parser.add_argument("--scheduler", help="the address of a running cluster")
    parser.add_argument("--workers", type=int, default=2, help="how many to start if there is no GPU")
    parser.add_argument("--memory-limit", help="for each worker, such as 4GiB")
    arguments = parser.parse_args()

    smooth = voxa.gaussian(da.from_zarr(arguments.input), arguments.sigma, spacing=arguments.spacing)
    with ExitStack() as stack:
        cluster = arguments.scheduler or stack.enter_context(
            local_cluster(arguments.workers, arguments.memory_limit)
        )
        client = stack.enter_context(Client(cluster))
        smooth.to_zarr(arguments.output)
        for worker, run in client.run(voxa.last_run).items():
            print(worker, run)


if __name__ == "__main__":
    main()
