"""What the library measures of each label, as a structured array."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _runtime
from ._attachments import PairedImage
from ._request import Request
from ._running import Running, check

# As in LabelTables.cpp, with x first. `known` counts the values that are not NaN.
ROW = np.dtype(
    [(name, float) for name in ("label", "count", "volume")]
    + [(name, float, 3) for name in ("centroid", "start", "end")]
    + [(name, float) for name in ("known", "mean", "variance", "min", "max")]
)


def measure_rows(labels: PairedImage, values: PairedImage | None, request: Request) -> NDArray[Any]:
    images = labels.to_core(), None if values is None else values.to_core()
    with Running():
        numbers, runs = _core.tabulate_labels(*images, request.to_core(), check)
    _runtime.record(runs, labels.pixels)
    return np.frombuffer(numbers, ROW)


def merge_rows(*tables: NDArray[Any]) -> NDArray[Any]:
    """The rows of an image, from those of its parts."""
    parts = np.concatenate(tables)
    parts = parts[np.argsort(parts["label"], kind="stable")]
    labels, firsts, group = np.unique(parts["label"], return_index=True, return_inverse=True)
    rows = np.zeros(len(labels), ROW)
    if not len(labels):
        return rows

    def total(values: NDArray[Any]) -> NDArray[Any]:
        return np.add.reduceat(values, firsts)

    rows["label"] = labels
    for name in ("count", "volume", "known"):
        rows[name] = total(parts[name])
    for names, extreme in ((("start", "min"), np.minimum), (("end", "max"), np.maximum)):
        for name in names:
            rows[name] = extreme.reduceat(parts[name], firsts)
    rows["centroid"] = total(parts["centroid"] * parts["count"][:, None]) / rows["count"][:, None]
    with np.errstate(all="ignore"):
        share, is_known = parts["known"] / rows["known"][group], parts["known"] > 0
        mean = total(np.where(is_known, share * parts["mean"], 0))
        rows["mean"] = np.clip(mean, rows["min"], rows["max"])
        spread = parts["variance"] + (parts["mean"] - rows["mean"][group]) ** 2
        rows["variance"] = total(np.where(is_known, share * spread, 0))
    return rows
