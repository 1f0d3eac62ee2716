"""One call of a filter on one layout."""

import copy
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core, _runtime
from ._attachments import PairedImage, SecondImage, Transforms
from ._layout import Container, Grid, Layout
from ._request import Request
from ._running import Running, check
from ._table import PARAMETERS, STEPS, in_python_terms
from ._warnings import warn


@dataclass(frozen=True)
class Lengths:
    """Numbers, of which some are millimetres."""

    values: list[float]
    are_millimetres: list[bool]


Value = list[float] | Lengths | str | SecondImage | Transforms | PairedImage | dict[str, PairedImage]
Values = dict[str, Value]

_ORIENTED_DATA = {
    _core.Components.GRADIENT: "vectors",
    _core.Components.DISPLACEMENT: "vectors",
    _core.Components.SYMMETRIC_MATRIX: "tensors",
}


@dataclass(frozen=True)
class Job:
    """It is plain data, so that it can be sent to another process."""

    step: str
    values: Values
    layout: Layout
    request: Request
    itk_exact: bool
    findings: Sequence[float] | None = None  # Of the step's survey, if that has been made already.

    def grid_owner(self) -> Container | None:
        """Of the second image whose grid the result takes."""
        for name, value in self.values.items():
            if isinstance(value, SecondImage) and PARAMETERS[self.step][name].gives_grid:
                return value.container
        return None

    def paired(self) -> list[PairedImage]:
        """In the order in which with_paired() takes them."""
        found: list[PairedImage] = []
        for value in self.values.values():
            if isinstance(value, dict):
                found += value.values()
            elif isinstance(value, PairedImage):
                found.append(value)
        return found

    def with_paired(self, change: Callable[[PairedImage], PairedImage]) -> "Job":
        values = dict(self.values)
        for name, value in self.values.items():
            if isinstance(value, dict):
                values[name] = {key: change(image) for key, image in value.items()}
            elif isinstance(value, PairedImage):
                values[name] = change(value)
        return Job(self.step, values, self.layout, self.request, self.itk_exact, self.findings)

    def core_arguments(self) -> _core.Arguments:
        arguments = _core.Arguments()
        for name, value in self.values.items():
            parameter = PARAMETERS[self.step][name]
            if isinstance(value, list):
                arguments.set(parameter, value, ())
            elif isinstance(value, Lengths):
                arguments.set(parameter, value.values, value.are_millimetres)
            elif isinstance(value, str):
                arguments.set_text(parameter, value)
            elif isinstance(value, SecondImage | Transforms):
                value.attach(arguments, parameter)
            else:
                for key, image in value.items() if isinstance(value, dict) else [("", value)]:
                    arguments.attach_paired(parameter, image.to_core(), key)
        if self.findings is not None:
            arguments.set_findings(self.findings)
        return arguments


def in_callers_order(message: str, layout: Layout) -> str:
    """An array's sizes and spacings are listed from its first axis."""
    if layout.container.counts_from_x:
        return message
    number = r"[\d.e+-]+"
    return re.sub(
        rf"{number}( x {number})+", lambda listed: " x ".join(listed[0].split(" x ")[::-1]), message
    )


class Plan:
    """A job made ready for a series of one pixel type. It raises whatever the arguments deserve."""

    def __init__(self, job: Job, pixel_type: _core.PixelType) -> None:
        step, layout = STEPS[job.step], job.layout
        self._facts = layout.grid.to_core(), pixel_type, layout.contents(), job.itk_exact
        try:
            chain = _core.Chain(step, job.core_arguments(), *self._facts)
        except (ValueError, RuntimeError) as error:  # Nothing has run, so the fault is the caller's.
            axes = layout.reordered(range(layout.grid.dimension))
            message = re.sub(r"(?<=along axis )\d", lambda axis: str(axes[int(axis[0])]), str(error))
            raise ValueError(in_python_terms(job.step, in_callers_order(message, layout))) from None
        self.job, self.chain, self.pixel_type = job, chain, pixel_type
        self.components = () if step.components is _core.Components.ONE else (chain.components,)
        output = layout.on(Grid.of(chain.grid)) if step.regrids else layout
        if chain.joins_components is not None:
            output = output.without(output.joined_axes(chain.joins_components))
            output = replace(output, oriented_data="")
        self.output = replace(
            output,
            container=output.container.after(chain, job.grid_owner()),
            dtype=output.dtype if chain.keeps_type else np.dtype(chain.type.name),
            is_labels=chain.gives_labels,
            oriented_data=_ORIENTED_DATA.get(step.components, output.oriented_data),
        ).with_components(self.components)
        self._warnings = [in_python_terms(job.step, message) for message in chain.warnings]
        self._request = job.request.to_core()

    def without_pixels(self) -> "Plan":
        """It keeps no paired image alive, and cannot run before with_pixels() has given it others."""
        plan = copy.copy(self)
        plan.job = self.job.with_paired(lambda image: replace(image, pixels=None))
        del plan.chain
        return plan

    def with_pixels(self, pixels: Sequence[Any]) -> "Plan":
        """For paired images of the same layouts and types."""
        plan, others = object.__new__(Plan), iter(pixels)
        job = self.job.with_paired(lambda image: PairedImage(image.layout, next(others), image.unit_factor))
        vars(plan).update(vars(self), job=job)
        plan.chain = _core.Chain(STEPS[job.step], job.core_arguments(), *self._facts)
        return plan

    def warn(self) -> None:
        """Says what is amiss with the call, though it has a result."""
        for message in self._warnings:
            warn(message)

    def run_on_host(self, series: _core.Series) -> NDArray[Any]:
        output = self.output
        samples = _arrays.allocate(output.shape, _arrays.stored_dtype(output.dtype))
        self.run(series, _arrays.view_of(samples, output.axes_from_x, bool(self.components)))
        return samples.astype(output.dtype, copy=False)

    def run(
        self, series: _core.Series, output: _core.StridedArray | None, start: Sequence[int] = (0, 0, 0)
    ) -> _core.Series:
        """Fills `output` with the result from `start` on. With no output, gives it on the device."""
        with Running():
            runs, misfits, result = self.chain.run(series, output, start, self._request, check)
        _runtime.record(runs)
        if misfits:
            warn(f"{self.job.step} {_core.describe_misfits(misfits, self.job.itk_exact)}")
        return result
