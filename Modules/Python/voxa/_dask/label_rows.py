"""Measures the labels of a Dask array, a chunk at a time."""

from typing import Any

import numpy as np
from dask.delayed import delayed
from numpy.typing import NDArray

from .._attachments import PairedImage
from .._checks import unmasked
from .._label_rows import ROW, measure_rows, merge_rows
from .._layout import Layout
from .._request import Request
from .chunks import edges_of, fit_cache_to_worker, in_chunks_of, merged_in_a_tree, x_first


def measure(labels: PairedImage, values: PairedImage | None, request: Request) -> NDArray[Any]:
    array, layout = labels.pixels, labels.layout
    chunks, edges = array.to_delayed(), edges_of(array.chunks)
    others = None if values is None else in_chunks_of(array, layout, values).to_delayed()
    shared = delayed(layout, traverse=False)
    tables = [
        delayed(_measure_chunk)(
            shared,
            x_first(layout, [along[place] for along, place in zip(edges, index, strict=True)], 0),
            chunks[index],
            None if others is None else others[index],
            request,
        )
        for index in np.ndindex(chunks.shape)
    ]
    rows: NDArray[Any] = merged_in_a_tree(merge_rows, tables).compute()
    return rows


def _measure_chunk(
    layout: Layout, start: list[int], labels: NDArray[Any], values: NDArray[Any] | None, request: Request
) -> NDArray[Any]:
    """The chunk keeps the whole image's grid and indices."""
    fit_cache_to_worker()
    if labels.size == 0:
        return np.empty(0, ROW)
    other = None if values is None else PairedImage(layout, unmasked(values), start=start)
    return measure_rows(PairedImage(layout, unmasked(labels), start=start), other, request)
