"""What a worker does with one chunk of a Dask array."""

import itertools
import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import dask.array as da
import numpy as np
from dask.delayed import delayed
from numpy.typing import NDArray

from .. import _arrays, _runtime
from .._attachments import PairedImage
from .._job import Job, Plan
from .._layout import Layout, three


def edges_of(chunks: Sequence[Sequence[int]]) -> list[list[int]]:
    return [[0, *itertools.accumulate(lengths)] for lengths in chunks]


def x_first(layout: Layout, values: Sequence[int], missing: int) -> list[int]:
    """Those of the spatial axes, given one for each of the array's."""
    return three([values[axis] for axis in layout.axes_from_x], missing)


def in_chunks_of(array: Any, layout: Layout, other: PairedImage) -> Any:
    """The paired pixels with the array's axes and chunks. One volume has channel axes of length 1."""
    own = other.layout
    pixels = (
        other.pixels if isinstance(other.pixels, da.Array) else da.from_array(np.asarray(other.pixels), -1)
    )
    channels = layout.channel_shape if math.prod(own.channel_shape) > 1 else (1,) * len(layout.channel_axes)
    pixels = pixels.transpose(*own.channel_axes, *own.spatial_axes).reshape(
        *channels, *layout.grid.size[::-1]
    )
    pixels = pixels.transpose(np.argsort([*layout.channel_axes, *layout.spatial_axes]).tolist())
    return pixels.rechunk(
        [
            lengths if sum(lengths) == length else (1,)
            for lengths, length in zip(array.chunks, pixels.shape, strict=True)
        ]
    )


def filter_part(job: Job, pixels: NDArray[Any], start: Sequence[int], box: Sequence[range]) -> NDArray[Any]:
    """Computes `box` of the result from the pixels that begin at `start`, as if there were no others.

    It takes the whole image's plan and indices, so that the arithmetic is that of the whole image.
    """
    fit_cache_to_worker()
    axes = job.layout.axes_from_x
    series = _arrays.to_series(pixels, axes, start=x_first(job.layout, start, 0))
    plan = Plan(job, series.type)
    # NumPy's own memory is freed at once when the worker drops the chunk.
    samples = np.empty((*map(len, box), *plan.components), _arrays.stored_dtype(plan.output.dtype))
    view = _arrays.view_of(samples, axes, bool(plan.components))
    plan.run(series, view, x_first(job.layout, [span.start for span in box], 0))
    return samples.astype(plan.output.dtype, copy=False)


def filter_alone(job: Job, chunk: NDArray[Any]) -> NDArray[Any]:
    """As if the chunk were the whole image."""
    axes = job.layout.axes_from_x
    layout = job.layout.on(replace(job.layout.grid, size=tuple(chunk.shape[axis] for axis in axes)))
    series = _arrays.to_series(chunk, axes)
    return Plan(replace(job, layout=layout), series.type).run_on_host(series)


def merged_in_a_tree(merge: Callable[..., Any], tasks: list[Any]) -> Any:
    """One delayed result of many, so that no task holds them all."""
    at_once = 16
    while len(tasks) > 1:
        tasks = [delayed(merge)(*tasks[start : start + at_once]) for start in range(0, len(tasks), at_once)]
    return tasks[0]


def fit_cache_to_worker() -> None:
    """A worker cannot spill Voxa's idle memory, and is killed if it goes over its limit."""
    if "distributed" not in sys.modules:
        return
    try:
        limit = sys.modules["distributed"].get_worker().memory_manager.memory_limit
    except ValueError:
        return  # This is no worker.
    if limit:
        _runtime.suggest_cache_limit(min(limit // 16, 2**30))
