"""Connects the components of a Dask array across its chunks, lazily.

Each chunk is labelled by itself, and leaves a summary with its faces. One task joins the summaries. Each
chunk is then labelled again and looked up in the result, so that no more than the faces are ever held.
"""

import itertools
from dataclasses import dataclass, replace
from typing import Any

import dask.array as da
import numpy as np
from dask.delayed import delayed
from numpy.typing import NDArray

from .._checks import unmasked
from .._job import Job, Plan
from .chunks import edges_of, filter_alone, fit_cache_to_worker

_Array = NDArray[Any]
_Index = tuple[int, ...]


def apply(plan: Plan, array: Any) -> Any:
    layout = plan.job.layout
    order = [*layout.channel_axes, *layout.spatial_axes]
    volumes = array.transpose(order)
    job = replace(plan.job, layout=layout.without(layout.channel_axes))
    results = [
        _apply_to_volume(job, volumes[channel], plan.output.dtype)
        for channel in np.ndindex(layout.channel_shape)
    ]
    if not layout.channel_axes:
        return results[0]
    return (
        da.stack(results).reshape(volumes.shape).transpose(np.argsort(order).tolist()).rechunk(array.chunks)
    )


def _apply_to_volume(job: Job, volume: Any, dtype: np.dtype[Any]) -> Any:
    volume = volume.rechunk(tuple(tuple(filter(None, lengths)) for lengths in volume.chunks))
    work = _Work(job, edges_of(volume.chunks), dtype)
    shared, chunks = delayed(work, traverse=False), volume.to_delayed()
    indices = list(np.ndindex(chunks.shape))
    tables = delayed(_join)(shared, [delayed(_summarise)(shared, chunks[index], index) for index in indices])
    blocks = np.empty(chunks.shape, object)
    for number, index in enumerate(indices):
        shape = [lengths[place] for lengths, place in zip(volume.chunks, index, strict=True)]
        blocks[index] = da.from_delayed(delayed(_finish)(shared, chunks[index], tables[number]), shape, dtype)
    return da.block(blocks.tolist())


@dataclass(frozen=True)
class _Work:
    job: Job
    edges: list[list[int]]
    dtype: np.dtype[Any]

    def number(self, name: str, absent: float = 0) -> float:
        value = self.job.values.get(name, [absent])
        assert isinstance(value, list)
        return value[0]

    def label(self, chunk: _Array) -> _Array:
        fit_cache_to_worker()
        values = {
            name: self.job.values[name] for name in ("connectivity", "per_label") if name in self.job.values
        }
        return filter_alone(replace(self.job, step="components", values=values), chunk)


@dataclass(frozen=True)
class _Summary:
    """For each of a chunk's components: its first pixel's place in the array, its value and its size."""

    firsts: _Array
    values: _Array
    sizes: _Array
    faces: list[_Array]  # For each axis, the labels of the first and of the last layer.


def _summarise(work: _Work, chunk: _Array, index: _Index) -> _Summary:
    chunk = unmasked(chunk)
    labels = work.label(chunk)
    # The components are numbered by their first pixels, so each begins where the greatest label so far rises.
    greatest = np.maximum.accumulate(labels.ravel())
    firsts = np.unravel_index(
        np.searchsorted(greatest, np.arange(1, greatest[-1] + 1, dtype=labels.dtype)), chunk.shape
    )
    places = [first + edges[place] for first, edges, place in zip(firsts, work.edges, index, strict=True)]
    return _Summary(
        np.ravel_multi_index(places, [edges[-1] for edges in work.edges]),
        chunk[firsts],
        np.bincount(labels.ravel())[1:],
        [labels.take([0, -1], axis) for axis in range(labels.ndim)],
    )


def _join(work: _Work, summaries: list[_Summary]) -> list[_Array]:
    """For each chunk, what each of its labels becomes: its number, or whether it is kept."""
    starts = np.cumsum([0, *(len(summary.sizes) for summary in summaries)])
    firsts, values, sizes = (
        np.concatenate([getattr(summary, name) for summary in summaries])
        for name in ("firsts", "values", "sizes")
    )
    pairs = _touching(work, summaries, starts)
    if work.number("per_label"):
        pairs = pairs[:, values[pairs[0]] == values[pairs[1]]]

    # In the order of the first pixels, each root is its component's first part.
    order = np.argsort(firsts)
    rank = np.argsort(order)
    roots, component = np.unique(_roots(len(order), rank[pairs])[rank], return_inverse=True)
    totals = np.bincount(component, sizes, len(roots))
    if work.job.step == "components":
        result = _numbers(totals >= work.number("min_size"), work.dtype)
    else:
        result = _largest(
            totals,
            values[order[roots]] if work.number("per_label") else np.zeros(len(roots)),
            work.number("count", 1),
        )
    return [np.insert(result[component[start:end]], 0, 0) for start, end in itertools.pairwise(starts)]


def _touching(work: _Work, summaries: list[_Summary], starts: _Array) -> _Array:
    """Two rows of the parts that touch across a cut."""
    counts = [len(edges) - 1 for edges in work.edges]
    numbers = np.arange(len(summaries)).reshape(counts)

    def layer(axis: int, place: int, side: int) -> _Array:
        """Through the whole array, with -1 for the background and round the edge."""
        faces = np.empty(numbers.take(place, axis).shape, object)
        for index, number in np.ndenumerate(numbers.take(place, axis)):
            labels = summaries[number].faces[axis].take(side, axis).astype(np.int64)
            faces[index] = np.where(labels > 0, labels - 1 + starts[number], -1)
        return np.pad(np.block(faces.tolist()), 1, constant_values=-1)

    steps = list(
        itertools.product((-1, 0, 1) if work.number("connectivity") else (0,), repeat=len(counts) - 1)
    )
    pairs = [np.empty((2, 0), np.int64)]
    for axis, count in enumerate(counts):
        for place in range(1, count):
            before, after = layer(axis, place - 1, 1), layer(axis, place, 0)
            for step in steps:
                both = np.stack([before.ravel(), np.roll(after, step, range(len(step))).ravel()])
                both = both[:, (both >= 0).all(0)]
                pairs.append(both[:, np.diff(both, prepend=-1).any(0)])  # A pair mostly repeats along a row.
    return np.concatenate(pairs, axis=1)


def _roots(count: int, pairs: _Array) -> _Array:
    """The least node that each is connected with."""
    parents = np.arange(count)
    while pairs.size:
        np.minimum.at(parents, pairs.max(0), pairs.min(0))
        while ((grandparents := parents[parents]) != parents).any():
            parents = grandparents
        pairs = parents[pairs]
        pairs = pairs[:, pairs[0] != pairs[1]]
    return parents


def _numbers(is_kept: _Array, dtype: np.dtype[Any]) -> _Array:
    most = np.iinfo(dtype).max if dtype.kind in "iu" else 2 ** (np.finfo(dtype).nmant + 1)
    if is_kept.sum() > most:
        raise ValueError(f"there are {is_kept.sum()} components, but {dtype} holds only {most}")
    return (np.cumsum(is_kept) * is_kept).astype(dtype)


def _largest(sizes: _Array, classes: _Array, count: float) -> _Array:
    """Whether each is among the largest of its class. The earlier one wins a tie."""
    order = np.lexsort((-sizes, classes))
    is_kept = np.empty(len(order), bool)
    is_kept[order] = np.arange(len(order)) - np.searchsorted(classes[order], classes[order]) < count
    return is_kept


def _finish(work: _Work, chunk: _Array, table: _Array) -> _Array:
    chunk = unmasked(chunk)
    found: _Array = table[work.label(chunk)]
    if work.job.step == "components":
        return found
    kept = np.where(found, chunk, chunk.dtype.type(0))
    if kept.dtype.newbyteorder("=") == work.dtype:
        return kept.astype(work.dtype, copy=False)
    from .._filters import FUNCTIONS

    request = work.job.request
    converted: _Array = FUNCTIONS["cast"](
        kept, work.dtype, backend=request.backend, device=request.device or None, itk_exact=work.job.itk_exact
    )
    return converted
