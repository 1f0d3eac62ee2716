"""Resamples a Dask array lazily. Each chunk of the result gathers the part of the input that it reads."""

import bisect
import itertools
import math
from dataclasses import dataclass, replace
from typing import Any

import dask.array as da
import numpy as np
from dask.base import tokenize
from dask.highlevelgraph import HighLevelGraph
from numpy.typing import NDArray

from .._checks import unmasked
from .._job import Job, Plan
from .chunks import edges_of, filter_part, x_first


def apply(plan: Plan, array: Any) -> Any:
    job, dtype = plan.job, plan.output.dtype
    spatial = job.layout.spatial_axes
    # Classes are read where each by itself would be, and their axes have the length 1 until the end.
    joins = plan.chain.joins_components
    joined = [] if joins is None else job.layout.joined_axes(joins)
    if joined:
        array = array.rechunk(dict.fromkeys(joined, -1))
        values = {name: value for name, value in job.values.items() if name != "reduce"}
        plan = Plan(replace(job, values=values), plan.pixel_type)
    output = plan.output
    reads_part = plan.chain.part_read((0, 0, 0), (1, 1, 1)) is not None
    if not reads_part and any(array.numblocks[axis] > 1 for axis in spatial):
        raise ValueError(
            f"{job.step} can only work in chunks with an affine transform and no cubic "
            f"interpolation, since otherwise a pixel may depend on any other; if memory allows, pass "
            f"image.rechunk({dict.fromkeys(spatial, -1)})"
        )
    chunks = [(1,) if axis in joined else lengths for axis, lengths in enumerate(array.chunks)]
    for axis in spatial:
        # Neither a chunk nor what it reads should outgrow the input's chunks.
        length = math.ceil(max(array.chunks[axis]) * min(output.shape[axis] / array.shape[axis], 1))
        chunks[axis] = da.core.normalize_chunks(length if reads_part else -1, (output.shape[axis],))[0]

    name = f"voxa-{job.step}-{tokenize(job, array)}"
    input_edges, output_edges = edges_of(array.chunks), edges_of(chunks)
    graph: dict[Any, Any] = {}
    task = _Gather(job)
    for index in np.ndindex(*map(len, chunks)):
        box = [range(edges[at], edges[at + 1]) for edges, at in zip(output_edges, index, strict=True)]
        needed = [
            range(array.shape[axis]) if axis in joined else span
            for axis, span in enumerate(_part_read(plan, box))
        ]
        pieces = _pieces(needed, input_edges)
        keys = [(f"part-{name}", *index, number) for number in range(math.prod(map(len, pieces)))]
        for key, piece in zip(keys, itertools.product(*pieces), strict=True):
            blocks, slices = zip(*piece, strict=True)
            graph[key] = (_cut, (array.name, *blocks), slices)
        place = _Place(tuple(map(len, pieces)), needed, box)
        graph[(name, *index, *[0] * len(plan.components))] = (task, place, keys)
    result = da.Array(
        HighLevelGraph.from_collections(name, graph, [array]),
        name,
        (*chunks, *((count,) for count in plan.components)),
        meta=np.empty((0,) * len(output.shape), dtype),
    )
    return result.squeeze(tuple(joined)) if joined else result


def _part_read(plan: Plan, box: list[range]) -> list[range]:
    layout = plan.job.layout
    starts, sizes = plan.chain.part_read(
        x_first(layout, [span.start for span in box], 0), x_first(layout, [len(span) for span in box], 1)
    ) or ((0, 0, 0), layout.grid.size)
    needed = list(box)
    for axis, start, size in zip(layout.axes_from_x, starts, sizes, strict=False):
        needed[axis] = range(start, start + size)
    return needed


def _pieces(box: list[range], all_edges: list[list[int]]) -> list[list[tuple[int, slice]]]:
    """Along each axis, the chunks that the box meets, and its part of each."""
    return [
        [
            (at, slice(max(span.start - edges[at], 0), span.stop - edges[at]))
            for at in range(bisect.bisect_right(edges, span.start) - 1, bisect.bisect_left(edges, span.stop))
        ]
        for span, edges in zip(box, all_edges, strict=True)
    ]


def _cut(chunk: NDArray[Any], slices: tuple[slice, ...]) -> NDArray[Any]:
    """A copy, since a view would keep the whole chunk in memory."""
    return np.array(unmasked(chunk[slices]))


@dataclass(frozen=True)
class _Place:
    piece_counts: tuple[int, ...]
    input_box: list[range]
    output_box: list[range]


@dataclass(frozen=True)
class _Gather:
    job: Job

    def __call__(self, place: _Place, pieces: list[Any]) -> NDArray[Any]:
        for count in place.piece_counts[:0:-1]:
            pieces = [pieces[start : start + count] for start in range(0, len(pieces), count)]
        return filter_part(
            self.job, np.block(pieces), [span.start for span in place.input_box], place.output_box
        )
