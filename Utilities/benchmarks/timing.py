"""Times a call."""

import gc
import math
import statistics
import time
from collections.abc import Callable
from importlib import import_module


def milliseconds(work: Callable[[], object], repeats: int = 15, budget: float = math.inf) -> float:
    """The median, after one run that starts the device and compiles. After three it stops at `budget` ms."""
    times: list[float] = []
    gc.disable()  # As timeit does.
    while len(times) <= repeats and (len(times) <= 3 or sum(times[1:]) < budget):
        start = time.perf_counter()
        result = work()
        times.append(1000 * (time.perf_counter() - start))
        del result
    gc.enable()
    return statistics.median(times[1:])


def awaited(work: Callable[[], object]) -> Callable[[], object]:
    """The work, followed by a wait for all that CUDA has queued."""
    cuda = import_module("cupy").cuda
    return lambda: (work(), cuda.Device().synchronize())
