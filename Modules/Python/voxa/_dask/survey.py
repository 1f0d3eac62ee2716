"""Measures a Dask array exactly. Each question is put to every chunk, and the answers are merged."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from dask.delayed import delayed
from numpy.typing import NDArray

from .. import _arrays, _core
from .._attachments import PairedImage
from .._checks import unmasked
from .._job import Job, Plan
from .._layout import Layout
from .._request import Request
from .._running import Running, check
from .chunks import fit_cache_to_worker, in_chunks_of, merged_in_a_tree


def measure(
    array: Any, layout: Layout, mask: PairedImage | None, percentiles: Sequence[float], request: Request
) -> _core.Statistics:
    masks = None if mask is None else in_chunks_of(array, layout, mask)
    surveyor = _surveyor(array, masks, layout, request)
    return _core.measure_through(surveyor, _measured_type(array.dtype), mask is not None, percentiles)


def survey(job: Job, array: Any) -> dict[tuple[int, ...], list[float]]:
    """What the step finds in each channel, by its index along the channel axes."""
    layout = job.layout
    chain = Plan(job, _measured_type(array.dtype)).chain
    mask, reference = job.values.get("mask"), job.values.get("reference")
    masks = in_chunks_of(array, layout, mask) if isinstance(mask, PairedImage) else None
    findings = {}
    for number, channel in enumerate(np.ndindex(layout.channel_shape)):
        own = _surveyor(
            _channel_of(array, layout, channel), _channel_of(masks, layout, channel), layout, job.request
        )
        other = _volume_of(reference, number) if isinstance(reference, PairedImage) else None
        findings[channel] = _core.survey_through(_either(own, other, job.request), chain)
    return findings


def _measured_type(dtype: np.dtype[Any]) -> _core.PixelType:
    """Each chunk of 64-bit integers would otherwise have a type of its own."""
    sample_type = _arrays.sample_type(dtype)
    return _core.PixelType.float64 if dtype.itemsize == 8 else _core.working_type(sample_type)


def _channel_of(array: Any, layout: Layout, channel: tuple[int, ...]) -> Any:
    """An axis of length 1 serves every channel."""
    if array is None:
        return None
    index = [slice(None)] * array.ndim
    for axis, place in zip(layout.channel_axes, channel, strict=True):
        index[axis] = slice(place, place + 1) if array.shape[axis] > 1 else slice(None)
    return array[tuple(index)]


def _volume_of(image: PairedImage, number: int) -> _core.Series:
    layout = image.layout
    volumes = (
        np.asarray(image.pixels)
        .transpose(*layout.channel_axes, *layout.spatial_axes)
        .reshape(-1, *layout.grid.size[::-1])
    )
    return _arrays.to_series(volumes[number % len(volumes)], range(layout.grid.dimension)[::-1])


def _either(own: Callable[[Any], Any], other: _core.Series | None, request: Request) -> Callable[[Any], Any]:
    """A question about a second image is answered here."""
    return (
        lambda question: own(question)
        if other is None or question[0] == 0
        else _ask(question, other, None, request)
    )


def _surveyor(array: Any, masks: Any, layout: Layout, request: Request) -> Callable[[Any], Any]:
    chunks = array.to_delayed()
    mask_chunks = np.broadcast_to(np.array(None) if masks is None else masks.to_delayed(), chunks.shape)
    shared = delayed(layout, traverse=False)

    def surveyor(question: Any) -> Any:
        asked = delayed(question, traverse=False)
        answers = [
            delayed(_ask_chunk)(asked, chunk, mask, shared, request)
            for chunk, mask in zip(chunks.flat, mask_chunks.flat, strict=True)
        ]
        return merged_in_a_tree(_merged, answers).compute()

    return surveyor


def _ask_chunk(
    question: Any, chunk: NDArray[Any], mask: NDArray[Any] | None, layout: Layout, request: Request
) -> Any:
    fit_cache_to_worker()
    pixels = unmasked(chunk)
    if pixels.size == 0:
        return _core.merged([])
    if pixels.dtype.kind in "iu" and pixels.itemsize == 8:
        _arrays.to_series(pixels, layout.axes_from_x)  # It refuses what double does not hold.
        pixels = pixels.astype(np.float64)
    paired = None if mask is None else PairedImage(layout, unmasked(mask)).to_core()
    return _ask(question, _arrays.to_series(pixels, layout.axes_from_x), paired, request)


def _ask(question: Any, series: _core.Series, mask: _core.PairedImage | None, request: Request) -> Any:
    with Running():
        return _core.ask(question, series, mask, request.to_core(), check)


def _merged(*answers: Any) -> Any:
    return _core.merged(answers)
