"""The arguments that are no numbers: other images, and transforms. They are plain data until a run."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core
from ._layout import Container, Grid, Layout, three, three_by_three


@dataclass(frozen=True, eq=False)
class SecondImage:
    """Its pixels are a DeviceImage, or have a last axis of components. A mere grid has none."""

    grid: Grid
    pixels: Any = None
    container: Container | None = None
    unit_factor: float = 1.0  # Turns its lengths into the unit of the filtered image.

    def attach(self, arguments: _core.Arguments, parameter: _core.Parameter) -> None:
        arguments.attach_image(parameter, self.to_core(), self.unit_factor)

    def to_core(self) -> _core.SecondImage:
        pixels = self.pixels
        if isinstance(pixels, np.ndarray):
            pixels = _arrays.to_series(pixels, range(self.grid.dimension)[::-1], has_components=True)
        elif pixels is not None:
            pixels = pixels._series
        return _core.SecondImage(self.grid.to_core(), pixels)


@dataclass(frozen=True, eq=False)
class PairedImage:
    """Its pixels are a NumPy or Dask array, or a DeviceImage. For planning alone it needs none."""

    layout: Layout
    pixels: Any
    unit_factor: float = 1.0
    start: Sequence[int] = (0, 0, 0)  # Where the pixels lie, x first, if they are only a chunk.

    def to_core(self, axes: Sequence[int] | None = None) -> _core.PairedImage:
        """`axes` may give the spatial axes of an array another order."""
        layout = self.layout
        return _core.PairedImage(
            layout.grid.to_core(), self.series(axes), layout.channel_shape[::-1], self.unit_factor
        )

    def series(self, axes: Sequence[int] | None = None) -> _core.Series:
        if isinstance(self.pixels, np.ndarray):
            return _arrays.to_series(self.pixels, axes or self.layout.axes_from_x, start=self.start)
        series: _core.Series | None = getattr(self.pixels, "_series", None)
        return series or _arrays.to_series(np.zeros((1, 1), self.layout.dtype), (1, 0))


@dataclass(frozen=True, eq=False)
class Affine:
    """`matrix @ (point - centre) + offset`."""

    matrix: NDArray[np.float64]
    offset: NDArray[np.float64]
    centre: tuple[float, ...] = (0.0, 0.0)

    def add_to(self, mapping: _core.Mapping) -> None:
        matrix = three_by_three(self.matrix.tolist())
        mapping.add_affine(matrix, three(self.centre, 0.0), three(self.offset.tolist(), 0.0))


class Field(SecondImage):
    def add_to(self, mapping: _core.Mapping) -> None:
        mapping.add_field(self.to_core())


class Spline(SecondImage):
    def add_to(self, mapping: _core.Mapping) -> None:
        mapping.add_spline(self.to_core())


Move = Affine | Field | Spline


@dataclass(frozen=True, eq=False)
class Transform:
    """The moves take an output point to an input point, the first one first."""

    dimension: int
    moves: list[Move]

    def attach(self, arguments: _core.Arguments, parameter: _core.Parameter) -> None:
        arguments.attach_transform(parameter, self.to_core())

    def to_core(self) -> _core.Mapping:
        mapping = _core.Mapping()
        mapping.dimension = self.dimension
        for move in self.moves:
            move.add_to(mapping)
        return mapping


@dataclass(frozen=True, eq=False)
class Transforms:
    """They act one after another on an output point."""

    parts: Sequence[Transform | SecondImage]

    def attach(self, arguments: _core.Arguments, parameter: _core.Parameter) -> None:
        for part in self.parts:
            part.attach(arguments, parameter)
