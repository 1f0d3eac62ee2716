"""A function for each step of the table."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _arguments, _arrays, _containers, _core, _device_image, _fortran, _inputs, _recent, _signatures
from ._checks import flag_in
from ._job import Job, Plan
from ._request import Request
from ._table import STEPS


def prepare(
    step: str,
    /,
    image: Any,
    spacing: object = None,
    channel_axis: object = None,
    backend: object = "auto",
    device: object = None,
    itk_exact: object = False,
    **arguments: object,
) -> tuple[Job, Any]:
    """The job, and its pixels: a NumPy or Dask array, or a DeviceImage, which may stand for a tensor."""
    if STEPS[step].takes_field:
        if _containers.is_dask_array(image):
            raise TypeError(f"{step}() needs the field whole; pass image.compute()")
        channel_axis = -1 if channel_axis is None and not _inputs.has_layout(image) else channel_axis
    pixels, layout = _inputs.unpack(image, spacing, channel_axis, as_vectors=STEPS[step].takes_field)
    values = _arguments.convert(step, arguments, layout)
    job = Job(step, values, layout, Request.of(backend, device, pixels), flag_in("itk_exact", itk_exact))
    if not layout.container.has_palette or not STEPS[step].blends_labels(job.core_arguments(), job.itk_exact):
        return job, pixels
    colours = layout.container.coloured(np.asarray(pixels))
    if isinstance(image, _device_image.DeviceImage):
        colours = _inputs.to_device(colours, device=image._device or None)
    return prepare(step, colours, None, channel_axis, backend, device, itk_exact, **arguments)


def _apply(step: str, signature: inspect.Signature, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    if recalled := _recent.recall(step, args, kwargs):
        return run(*recalled)

    try:
        arguments = signature.bind(*args, **kwargs).arguments
    except TypeError as error:
        raise TypeError(f"{step}(): {error}") from None
    job, pixels = prepare(step, **arguments)
    if not _containers.is_dask_array(pixels) and any(
        _containers.is_dask_array(other.pixels) for other in job.paired()
    ):
        raise TypeError(f"{step}() is given a Dask array beside an image that is none; make both Dask arrays")
    if _containers.is_dask_array(pixels):
        from ._dask import filters

        return filters.apply(job, pixels)
    is_on_device = isinstance(pixels, _device_image.DeviceImage)
    if job.layout.dtype.kind in "iu" and job.layout.dtype.itemsize == 8:  # Their values decide their type.
        series = (
            pixels._series_for(job) if is_on_device else _arrays.to_series(pixels, job.layout.axes_from_x)
        )
        return run(Plan(job, series.type), pixels, series)
    sample_type = _arrays.sample_type(job.layout.dtype)
    plan = Plan(job, pixels._series.type if is_on_device else _core.working_type(sample_type))
    if args and (
        pixels is args[0] or type(pixels) is not _device_image.DeviceImage
    ):  # A palette may have changed it.
        _recent.remember(step, args, kwargs, plan)
    return run(plan, pixels)


def run(plan: Plan, pixels: Any, series: _core.Series | None = None) -> Any:
    plan.warn()
    if STEPS[plan.job.step].takes_field and not _device_image.is_one_volume(pixels):
        layout = plan.job.layout
        field = layout.as_vectors(layout.container.displacements(np.asarray(pixels)))
        series = _arrays.to_series(field, range(layout.grid.dimension)[::-1], has_components=True)
    if isinstance(pixels, _device_image.DeviceImage):
        return pixels._filtered(plan, series or pixels._series)
    is_reordered = pixels.flags.fnc and not STEPS[plan.job.step].takes_field
    if is_reordered and not plan.job.layout.container.counts_from_x:
        return _fortran.run(plan, pixels)
    series = series or _arrays.to_series(pixels, plan.job.layout.axes_from_x)
    return plan.output.container.pack(plan.run_on_host(series))


def _make_function(step: str) -> Callable[..., Any]:
    signature = _signatures.signature(step)

    def function(*args: Any, **kwargs: Any) -> Any:
        return _apply(step, signature, args, kwargs)

    function.__name__ = function.__qualname__ = step
    function.__module__ = "voxa"
    function.__doc__ = _signatures.docstring(step)
    vars(function)["__signature__"] = signature
    return function


FUNCTIONS = {step: _make_function(step) for step in STEPS if step != "register"}
