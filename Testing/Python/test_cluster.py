"""The Zarr example on a local cluster, with a volume far beyond the workers' memory."""

import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import zarr
from distributed import Client, LocalCluster
from support import assert_same, noise

import voxa

EXAMPLE = [sys.executable, Path(__file__).parents[2] / "Examples" / "zarr_to_zarr.py"]
WORKER_BYTES = 256 * 2**20
SHAPE, CHUNKS = (1024, 1024, 512), (128, 128, 128)


def write(path, pixels, chunks):
    zarr.create_array(path, data=pixels, chunks=chunks, compressors=None)
    return path


def worker_ids(client):
    client.wait_for_workers(2, timeout=60)
    return set(client.run(os.getpid).values())


@pytest.fixture
def folder(tmp_path):
    """pytest would keep its gigabytes."""
    yield tmp_path
    shutil.rmtree(tmp_path)


def test_four_times_the_clusters_memory_while_a_worker_dies(folder, monkeypatch):
    pixels = np.random.default_rng(1).random(SHAPE, "float32")
    assert pixels.nbytes >= 4 * 2 * WORKER_BYTES
    source, target = write(folder / "input.zarr", pixels, CHUNKS), folder / "output.zarr"

    monkeypatch.setenv("ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS", "1")  # Each thread has scratch memory.
    options = {"threads_per_worker": 1, "memory_limit": WORKER_BYTES, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        workers = worker_ids(client)
        example = subprocess.Popen([*EXAMPLE, source, target, "--scheduler", cluster.scheduler_address])
        try:
            while len(list(target.glob("c/*/*/*"))) < np.prod(np.divide(SHAPE, CHUNKS)) / 2:
                assert example.poll() is None
                time.sleep(0.2)
            victim = workers.pop()
            os.kill(victim, signal.SIGKILL)
            assert example.poll() is None
            assert example.wait(600) == 0
        finally:
            example.kill()
        assert victim not in worker_ids(client)

    expected, result = voxa.gaussian(pixels, 1.5), zarr.open_array(target)
    for start in range(0, SHAPE[0], CHUNKS[0]):
        assert np.array_equal(result[start : start + CHUNKS[0]], expected[start : start + CHUNKS[0]])


def test_the_example_starts_its_own_cluster(tmp_path):
    pixels = noise((30, 40, 50), "uint16")
    source, target = write(tmp_path / "input.zarr", pixels, (4, 16, 32)), tmp_path / "output.zarr"
    subprocess.run(
        [*EXAMPLE, source, target, "--sigma", "2", "--spacing", "1", "2", "3"], check=True, timeout=300
    )
    assert_same(zarr.open_array(target)[:], voxa.gaussian(pixels, 2, spacing=(1, 2, 3)))
