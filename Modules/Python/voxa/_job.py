"""One call of a filter on one layout."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core, _planes, _runtime
from ._attachments import OtherImage, Transform
from ._layout import Grid, Layout
from ._running import Running, check
from ._table import PARAMETERS, STEPS, in_python_terms

Value = list[float] | OtherImage | Transform
Values = dict[str, Value]
Box = tuple[Sequence[int], Sequence[int]]  # A start and a size, x first.

# For the upper triangle of a matrix whose axes are reversed, by its length.
_MIRRORED_TRIANGLE = {3: (2, 1, 0), 6: (5, 4, 2, 3, 1, 0)}


@dataclass(frozen=True)
class Job:
    """It is plain data, so that it can be sent to another process."""

    step: str
    values: Values
    layout: Layout
    backend: str
    itk_exact: bool

    def plan_for(self, pixels: NDArray[Any]) -> "Plan":
        pixel_type = _planes.working_type(self.layout.dtype, pixels, self._pixel_values())
        if self.itk_exact and self.layout.dtype.kind in "iu" and pixel_type is _core.PixelType.float64:
            raise ValueError("itk_exact needs pixel values that fit 32 bits")
        return Plan(self, pixel_type)

    def _pixel_values(self) -> Iterator[float]:
        """Those among the arguments, such as labels."""
        for name, value in self.values.items():
            if isinstance(value, list) and PARAMETERS[self.step][name].unit == "pixel values":
                yield from value

    def require_storable_fill(self) -> None:
        """The library cannot tell for 64-bit integers, which it sees as another type."""
        dtype, fill = self.layout.dtype, self.values.get("fill")
        is_wide = dtype.kind in "iu" and dtype.itemsize == 8
        if is_wide and isinstance(fill, list) and not np.iinfo(dtype).min <= fill[0] <= np.iinfo(dtype).max:
            raise ValueError(f"fill is {fill[0]}, which is no value of {dtype.name}")

    def core_arguments(self) -> _core.Arguments:
        arguments = _core.Arguments()
        for name, value in self.values.items():
            if isinstance(value, list):
                arguments.set(PARAMETERS[self.step][name], value)
            else:
                arguments.attach(PARAMETERS[self.step][name], value.to_core())
        return arguments


class Plan:
    """A job made ready for planes of one pixel type. It raises whatever the arguments deserve."""

    def __init__(self, job: Job, pixel_type: _core.PixelType) -> None:
        step, layout = STEPS[job.step], job.layout
        job.require_storable_fill()
        try:
            self.core = _core.Plan(step, job.core_arguments(), layout.grid.facts(pixel_type), job.itk_exact)
        except (ValueError, RuntimeError) as error:  # Nothing has run, so the fault is the caller's.
            axes = layout.reordered(range(layout.grid.dimension))
            message = re.sub(r"(?<=along axis )\d", lambda axis: str(axes[int(axis[0])]), str(error))
            raise ValueError(in_python_terms(job.step, message)) from None
        self.job = job
        self.pixel_type = pixel_type
        self.result_dtype = _planes.dtype_of(self.core.type)
        self.components = () if step.components is _core.Components.ONE else (self.core.components,)
        output = layout.on(Grid.of(self.core.output)) if step.regrids else layout
        self.scalar_output = output if self.core.keeps_type else replace(output, dtype=self.result_dtype)
        self.output = self.scalar_output.with_components(self.components)
        self.results_shape = _planes.planar_shape(self.scalar_output) + self.components
        self._backend = _core.Backend[job.backend]
        self._is_one_plane = not layout.channel_axes and layout.dtype in _planes.TYPES
        self._mirrors = (
            step.components is _core.Components.SYMMETRIC_MATRIX and not layout.container.counts_from_x
        )

    def run_on_host(self, pixels: NDArray[Any]) -> NDArray[Any]:
        if self._is_one_plane and pixels.flags.carray and pixels.dtype.isnative:
            result = _planes.allocate(self.output.shape, self.result_dtype)
            self.run([_core.Volume.view(pixels, self.pixel_type, (0, 0, 0))], [result])
            return result
        results = _planes.allocate(self.results_shape, self.result_dtype)
        self.run(_planes.split(pixels, self.job.layout, self.pixel_type), results)
        return _planes.join(results, self.scalar_output)

    def run(
        self,
        planes: Iterable[_core.Volume],
        results: Sequence[NDArray[Any]] | NDArray[Any],
        on_device: bool = False,
        box: Box | None = None,
    ) -> list[_core.Volume | None]:
        """Returns each plane's result where it stayed on the device, and None where it is in `results`."""
        kept, runs, clamped = [], [], 0
        with Running():
            for index, plane in enumerate(planes):
                volume, its_runs, its_clamped = self.core.run(
                    plane, results[index], box, self._backend, on_device and not self.components, check
                )
                kept.append(volume)
                runs += its_runs
                clamped += its_clamped
                if self._mirrors:
                    count = self.core.components
                    _core.permute_components(results[index].reshape(-1, count), _MIRRORED_TRIANGLE[count])
        _runtime.record(runs)
        if clamped:
            # The user's code is behind run_on_host or its like, _apply and the filter's function.
            message = f"{self.job.step} clamped {clamped} values that did not fit"
            warnings.warn(message, RuntimeWarning, stacklevel=5)
        return kept
