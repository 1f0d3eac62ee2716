"""The tables that have a row for each label."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _containers, _core, _inputs, _runtime, _second_images
from ._attachments import PairedImage
from ._label_rows import measure_rows
from ._request import Device, Request
from ._running import Running, check

_Backend = Literal["auto", "opencl", "cpu"]
_Spacing = float | Sequence[float] | NDArray[Any] | None


def label_statistics(
    labels: Any,
    image: Any = None,
    *,
    spacing: _Spacing = None,
    backend: _Backend = "auto",
    device: Device = None,
) -> dict[str, NDArray[Any]]:
    """Measures each label but 0, and the image's values within it.

    Parameters
    ----------
    labels : array, Dask array, tensor, Image, DeviceImage, or a nibabel, SimpleITK or ITK image
        One volume of whole numbers. A Dask array is computed now, a chunk at a time.
    image : the same, optional
        One volume on the same grid.
    spacing : float | Sequence[float], optional
        The distance between an array's pixels.
    backend : 'auto', 'opencl' or 'cpu'
    device : int, str or DeviceInfo, optional

    Returns
    -------
    A column for each key, with the labels in order. `label` and `count`; `volume` and `centroid` in
    physical units; and `box`, which has the first index along each axis, and then the index after the last.
    Axes are in the order of an array's, and x first for an image. With an image there are also `mean`,
    `std`, `min` and `max`, which leave NaN out.
    """
    first, second, request = _pair(labels, "image", image, spacing, backend, device)
    layout = first.layout
    if _containers.is_dask_array(first.pixels):
        from ._dask import label_rows

        rows = label_rows.measure(first, second, request)
    else:
        rows = measure_rows(first, second, request)

    axes = layout.reordered(range(layout.grid.dimension))
    columns = {
        "label": rows["label"].astype(np.int64),
        "count": rows["count"].astype(np.int64),
        "volume": rows["volume"].copy(),
        "centroid": rows["centroid"][:, : len(layout.grid.origin)].copy(),
        "box": np.hstack([rows["start"][:, axes], rows["end"][:, axes]]).astype(np.int64),
    }
    if second is not None:
        figures = {
            "mean": rows["mean"],
            "std": np.sqrt(rows["variance"]),
            "min": rows["min"],
            "max": rows["max"],
        }
        columns |= {name: np.where(rows["known"] > 0, figure, np.nan) for name, figure in figures.items()}
    return columns


def compare(
    a: Any, b: Any, *, spacing: _Spacing = None, backend: _Backend = "auto", device: Device = None
) -> dict[str, NDArray[Any]]:
    """Compares each label but 0 between two images on one grid.

    Parameters
    ----------
    a, b : array, tensor, Image, DeviceImage, or a nibabel, SimpleITK or ITK image
        Each is one volume of whole numbers.
    spacing : float | Sequence[float], optional
        The distance between an array's pixels.
    backend : 'auto', 'opencl' or 'cpu'
    device : int, str or DeviceInfo, optional

    Returns
    -------
    A column for each key, with the labels of either image in order: `label`, `dice`, and three distances
    between the label's two surfaces, in physical units. `hausdorff` is the greatest, `hausdorff95` the
    greater of the two directions' 95th percentiles, and `surface_distance` the mean. They are NaN if either
    image lacks the label.
    """
    if _containers.is_dask_array(a) or _containers.is_dask_array(b):
        raise TypeError("compare() needs both images whole; pass image.compute()")
    first, second, request = _pair(a, "b", b, spacing, backend, device)
    if second is None:
        raise TypeError("b must be an image, not None")
    with Running():
        numbers, runs = _core.compare_labels(first.to_core(), second.to_core(), request.to_core(), check)
    _runtime.record(runs, first.pixels)
    label, *figures = np.frombuffer(numbers).reshape(-1, 5).T.copy()
    names = ("dice", "hausdorff", "hausdorff95", "surface_distance")
    return {"label": label.astype(np.int64), **dict(zip(names, figures, strict=True))}


def _pair(
    labels: Any, name: str, other: Any, spacing: object, backend: object, device: object
) -> tuple[PairedImage, PairedImage | None, Request]:
    pixels, layout = _inputs.unpack(labels, spacing, None)
    paired = None if other is None else _second_images.fitting(name, other, layout)
    if (
        paired is not None
        and _containers.is_dask_array(paired.pixels)
        and not _containers.is_dask_array(pixels)
    ):
        raise TypeError(f"{name} is a Dask array, but labels is none; make both Dask arrays")
    return PairedImage(layout, pixels), paired, Request.of(backend, device, pixels)
