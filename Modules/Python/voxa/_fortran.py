"""Filters an array in Fortran order as its transpose, which is in C order and needs no copy."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core
from ._job import Job, Lengths, Plan, Values
from ._layout import Container, Grid, Layout
from ._table import PARAMETERS, STEPS


class _Transpose(Container):
    """Its x is the array's first axis, so components come out in the order of the array's axes."""

    counts_from_x = True


def run(plan: Plan, pixels: NDArray[Any]) -> NDArray[Any]:
    """The result that a copy in C order gives, in Fortran order."""
    if _axis_order_decides(plan):
        result = plan.run_on_host(_arrays.to_series(pixels, plan.job.layout.axes_from_x))
    else:
        job = _transposed(plan.job)
        transposed = Plan(job, plan.pixel_type).run_on_host(
            _arrays.to_series(pixels.T, job.layout.axes_from_x)
        )
        result = transposed.transpose(*reversed(range(pixels.ndim)), *range(pixels.ndim, transposed.ndim))
    return _arrays.in_c_order(result.T).T


def _axis_order_decides(plan: Plan) -> bool:
    """The order of a sum moves a real result by its last bit, which may round an integer the other way."""
    job = plan.job
    if STEPS[job.step].joins_volumes or plan.chain.has_procedure:
        return True
    if not all(isinstance(other.pixels, np.ndarray) for other in job.paired()):
        return True
    if plan.output.dtype.kind != "f":
        return not plan.chain.ignores_axis_order
    if not STEPS[job.step].regrids:
        return False
    # The last bit of a position decides which pixel is the nearest, and whether a point is inside.
    blends = STEPS[job.step].blends_labels(job.core_arguments(), True)
    choices = job.values.get("interpolation")
    blends = blends and not (isinstance(choices, list) and len(set(choices)) > 1)
    return job.itk_exact or not blends or not all(isinstance(value, list) for value in job.values.values())


def _transposed(job: Job) -> Job:
    job = job.with_paired(
        lambda other: replace(other, layout=_transposed_layout(other.layout), pixels=other.pixels.T)
    )
    grid = job.layout.grid
    values: Values = dict(job.values)
    for name, value in job.values.items():
        if isinstance(value, Lengths) and PARAMETERS[job.step][name].count is _core.Count.PER_AXIS:
            values[name] = Lengths(value.values[::-1], value.are_millimetres[::-1])
        if not isinstance(value, list):
            continue
        if PARAMETERS[job.step][name].count is _core.Count.PER_AXIS:
            values[name] = value[::-1]
        elif name == "axis":
            values[name] = [grid.dimension - 1 - value[0]]
        elif name == "weights":
            radius = np.broadcast_to(np.array(job.values.get("radius", 1), int), grid.dimension)
            values[name] = [float(weight) for weight in np.reshape(value, 2 * radius[::-1] + 1).T.flat]
    return replace(job, values=values, layout=_transposed_layout(job.layout))


def _transposed_layout(layout: Layout) -> Layout:
    grid = layout.grid
    identity = tuple(map(tuple, np.eye(grid.dimension).tolist()))
    return replace(
        layout,
        container=_Transpose(),
        shape=layout.shape[::-1],
        channel_axes=tuple(sorted(len(layout.shape) - 1 - axis for axis in layout.channel_axes)),
        grid=Grid(grid.size[::-1], grid.spacing[::-1], grid.origin[::-1], identity),
    )
