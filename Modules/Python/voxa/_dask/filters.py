"""Filters a Dask array lazily, each chunk with the halo that the filter reads."""

import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from dask.array.overlap import ensure_minimum_chunksize, overlap
from numpy.typing import NDArray

from .. import _arrays, _core
from .._attachments import PairedImage
from .._checks import unmasked
from .._job import Job, Plan
from .._table import PARAMETERS, STEPS
from . import regrid, survey
from .chunks import edges_of, filter_alone, filter_part, in_chunks_of, x_first
from .components import apply as apply_to_components


def apply(job: Job, array: Any) -> Any:
    job = copy.deepcopy(job)  # The caller may edit a field before the result is computed.
    if job.step in ("binary_dilate", "binary_closing"):
        job = replace(job, findings=())  # Their survey only saves time, and would compute the array now.
    plan = Plan(job, _core.working_type(_arrays.sample_type(job.layout.dtype)))
    plan.warn()
    if STEPS[job.step].regrids:
        return regrid.apply(plan, array)
    if STEPS[job.step].joins_volumes:
        return _joined(plan, array)
    output, layout = plan.output, job.layout
    if job.step in ("components", "keep_largest") and any(
        array.numblocks[axis] > 1 for axis in layout.spatial_axes
    ):
        return apply_to_components(plan, array)
    depths = _depths(job, plan.chain.halo, array)
    chunks, findings = array.chunks, None
    pairs_pixels = not any(PARAMETERS[job.step][name].is_read_whole for name in job.values)
    if plan.chain.measures and any(array.numblocks[axis] > 1 for axis in layout.spatial_axes):
        findings = survey.survey(job, array)
        array = array.rechunk(dict.fromkeys(layout.channel_axes, 1))
    elif not pairs_pixels:
        array = array.rechunk(dict.fromkeys(layout.channel_axes, -1))

    # A halo is taken from the next chunk alone, so thinner chunks are merged first.
    merged = array.rechunk(
        tuple(
            ensure_minimum_chunksize(max(min(depth, sum(lengths)), 1), lengths)
            for depth, lengths in zip(depths, array.chunks, strict=True)
        )
    )
    depths = [depth if count > 1 else 0 for depth, count in zip(depths, merged.numblocks, strict=True)]

    def with_halos(pixels: Any) -> Any:
        return overlap(pixels, dict(enumerate(depths)), boundary="none") if any(depths) else pixels

    components = tuple((count,) for count in plan.components)
    others = (
        [with_halos(in_chunks_of(merged, layout, other)) for other in job.paired()] if pairs_pixels else []
    )
    if pairs_pixels or findings is not None:
        job = job.with_paired(lambda other: replace(other, pixels=None))
    result = with_halos(merged).map_blocks(
        _ChunkFilter(job, depths, edges_of(merged.chunks), findings, output.dtype),
        *others,
        token=f"voxa-{job.step}",
        chunks=merged.chunks + components,
        new_axis=list(range(array.ndim, len(output.shape))),
        meta=np.empty((0,) * len(output.shape), output.dtype),
    )
    return result.rechunk(chunks + components)


def _joined(plan: Plan, array: Any) -> Any:
    """Each chunk is given all the channels."""
    axes = plan.job.layout.channel_axes
    return array.rechunk(dict.fromkeys(axes, -1)).map_blocks(
        _ChunkJoiner(plan.job, plan.output.dtype),
        token=f"voxa-{plan.job.step}",
        drop_axis=axes,
        meta=np.empty((0,) * len(plan.output.shape), plan.output.dtype),
    )


def _depths(job: Job, halo: list[int | None], array: Any) -> list[int]:
    """For each of the array's axes."""
    reaches = dict(zip(job.layout.axes_from_x, halo, strict=False))
    cut = sorted(axis for axis, reach in reaches.items() if reach is None and array.numblocks[axis] > 1)
    if cut:
        raise ValueError(
            f"each pixel of {job.step} depends on the whole length of the image along the axes {cut}, where "
            f"it is cut into chunks, so no halo would be exact; if memory allows, pass "
            f"image.rechunk({dict.fromkeys(cut, -1)})"
        )
    return [reaches.get(axis) or 0 for axis in range(array.ndim)]


@dataclass(frozen=True)
class _ChunkFilter:
    """Only the halo feels the false edges of a padded chunk, and it is cut off again."""

    job: Job
    depths: list[int]
    edges: list[list[int]]
    findings: dict[tuple[int, ...], list[float]] | None
    dtype: np.dtype[Any]

    def __call__(
        self, padded: NDArray[Any], *others: NDArray[Any], block_id: tuple[int, ...] = ()
    ) -> NDArray[Any]:
        starts, inner = [], []
        for depth, edges, index in zip(self.depths, self.edges, block_id, strict=False):
            starts.append(max(edges[index] - depth, 0))
            inner.append(slice(edges[index] - starts[-1], edges[index + 1] - starts[-1]))
        job, layout, chunks = self.job, self.job.layout, map(unmasked, others)
        if others:
            job = job.with_paired(
                lambda _: PairedImage(layout, next(chunks), start=x_first(layout, starts, 0))
            )
        if self.findings is not None:
            job = replace(job, findings=self.findings[tuple(block_id[axis] for axis in layout.channel_axes)])
        box = [range(start, start + length) for start, length in zip(starts, padded.shape, strict=True)]
        return np.ascontiguousarray(filter_part(job, unmasked(padded), starts, box)[tuple(inner)], self.dtype)


@dataclass(frozen=True)
class _ChunkJoiner:
    job: Job
    dtype: np.dtype[Any]

    def __call__(self, chunk: NDArray[Any]) -> NDArray[Any]:
        return filter_alone(self.job, unmasked(chunk)).astype(self.dtype)
