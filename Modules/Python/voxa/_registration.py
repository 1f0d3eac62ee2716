"""The step `register`, whose result is more than an image."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _containers, _core, _device_image, _filters
from ._attachments import SecondImage
from ._job import Job, Plan
from ._request import Device
from ._tensors.tensor import Tensor


@dataclass(frozen=True, eq=False)
class Registration:
    """What register() finds.

    Attributes
    ----------
    warped : of the same kind as the moving image
        The moving image on the fixed one's grid.
    transform
        For `resample(moving, like=fixed, transform=...)`. It is an affine matrix, or after syn a list of a
        displacement field and such a matrix.
    inverse
        For `resample(fixed, like=moving, transform=...)`. After syn its matrix comes first.
    metric : float
        In the last iteration, between the images as they were scaled for it. Lower is better.
    """

    warped: Any
    transform: Any
    inverse: Any
    metric: float


def register(
    moving: Any,
    fixed: Any,
    model: Literal["rigid", "affine", "syn"] = "syn",
    *,
    metric: Literal["mattes", "cc", "correlation", "mean-squares"] | None = None,
    mask: Any = None,
    iterations: int | Sequence[int] | None = None,
    shrink: int | Sequence[int] | None = None,
    radius: int | str | Sequence[int | str] | None = None,
    start: Literal["search", "centres", "headers"] | None = None,
    interpolation: str | Sequence[str] | None = None,
    fill: float | None = None,
    dtype: Any = None,
    spacing: float | Sequence[float] | NDArray[Any] | None = None,
    backend: Literal["auto", "opencl", "cpu"] = "auto",
    device: Device = None,
) -> Registration:
    """Aligns an image with a fixed one.

    Parameters
    ----------
    moving, fixed : array, tensor, Image, DeviceImage, or a nibabel, SimpleITK or ITK image
        Each is one volume of 2 or 3 axes. Both are arrays, or neither is.
    model : 'rigid', 'affine' or 'syn'
        Each starts from the result of the one before.
    metric : 'mattes', 'cc', 'correlation' or 'mean-squares', optional
        For the model's own stage: 'cc' for syn, and otherwise 'mattes'.
    mask : as the fixed image, optional
        Only where it is neither 0 nor NaN is compared.
    iterations : Sequence[int], optional
        The most on each level of that stage, from coarse to fine: (100, 70, 50, 20) for syn.
    shrink : Sequence[int], optional
        How many times longer each level's pixels are: 1 for the last, and twice that for each before.
    radius : int, optional
        Of the window of 'cc', in pixels: 4.
    start : 'search', 'centres' or 'headers', optional
        The first is the default, and tries several places. The second does so even for images that lie apart.
    interpolation, fill, dtype : optional
        For the warped image, as in resample().
    spacing : float | Sequence[float], optional
        The distance between the pixels of both arrays.
    backend : 'auto', 'opencl' or 'cpu'
    device : int, str or DeviceInfo, optional
    """
    if _containers.is_dask_array(moving) or _containers.is_dask_array(mask):
        raise TypeError("register() needs its images whole; pass image.compute()")
    options = {"metric": metric, "mask": mask, "iterations": iterations, "shrink": shrink, "radius": radius}
    options |= {"start": start, "interpolation": interpolation, "fill": fill, "dtype": dtype}
    given = {name: value for name, value in options.items() if value is not None}
    job, pixels = _filters.prepare(
        "register", moving, spacing, None, backend, device, False, fixed=fixed, model=model, **given
    )
    is_on_device = isinstance(pixels, _device_image.DeviceImage)
    series = pixels._series if is_on_device else _arrays.to_series(pixels, job.layout.axes_from_x)
    plan = Plan(job, series.type)
    warped = _filters.run(plan, pixels, series)

    linear, back, fields, value = plan.chain.alignment()
    target = job.values["fixed"]
    assert isinstance(target, SecondImage)
    dimension = job.layout.grid.dimension
    forward, inverse = _matrix(*linear, dimension), _matrix(*back, dimension)
    inverse[:-1, -1] /= target.unit_factor  # It is for an image in the fixed one's unit.
    if not fields:
        return Registration(warped, forward, inverse, value)
    there, home = (_field(job, pixels, series.type, field) for field in fields)
    return Registration(warped, [there, forward], [inverse, home], value)


def _matrix(linear: list[list[float]], offset: list[float], dimension: int) -> NDArray[np.float64]:
    matrix = np.eye(dimension + 1)
    matrix[:-1] = np.column_stack([np.array(linear)[:dimension, :dimension], offset[:dimension]])
    return matrix


def _field(job: Job, pixels: Any, pixel_type: _core.PixelType, field: _core.Series) -> Any:
    """In the form that demons() gives for the same images."""
    moving = replace(job.layout, is_labels=False)
    layout = Plan(
        Job("demons", {"fixed": job.values["fixed"]}, moving, job.request, False), pixel_type
    ).output
    if isinstance(pixels, Tensor):
        return pixels.of_same_kind(field, layout)
    return _device_image.DeviceImage._holding(field, layout).to_host()
