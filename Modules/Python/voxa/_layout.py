"""All that is known of an image apart from its pixels."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core

T = TypeVar("T")


@dataclass(frozen=True)
class Grid:
    """Where the pixels lie. Axes come x first, which is the array's last spatial axis.

    The origin and the direction of a slice in space have three coordinates.
    """

    size: tuple[int, ...]
    spacing: tuple[float, ...]
    origin: tuple[float, ...]
    direction: tuple[tuple[float, ...], ...]

    @property
    def dimension(self) -> int:
        return len(self.size)

    @staticmethod
    def of(grid: _core.Grid) -> "Grid":
        axes = slice(grid.dimension)
        space = slice(3) if grid.origin[2] or any(grid.direction[2][:2]) else axes
        direction = tuple(tuple(row[space]) for row in grid.direction[space])
        return Grid(tuple(grid.size[axes]), tuple(grid.spacing[axes]), tuple(grid.origin[space]), direction)

    def to_core(self) -> _core.Grid:
        return self._in_core

    @cached_property
    def _in_core(self) -> _core.Grid:
        spacing, origin = three(self.spacing, 1.0), three(self.origin, 0.0)
        return _core.Grid(
            self.dimension, three(self.size, 1), spacing, origin, three_by_three(self.direction)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        """The extension's grid cannot be pickled."""
        return Grid, (self.size, self.spacing, self.origin, self.direction)


class Container:
    """What the caller keeps pixels in. This base class stands for arrays."""

    counts_from_x = False
    holds_booleans = True
    indexes_from_x = False  # Whether the caller's own array of the pixels has x first.

    @property
    def unit(self) -> str:
        """Of length; empty if it is not known."""
        return ""

    @property
    def dimension(self) -> int:
        """How many of its own axes are spatial; 0 if it does not say."""
        return 0

    @property
    def has_palette(self) -> bool:
        return False

    def coloured(self, pixels: NDArray[Any]) -> Any:
        """An image of the colours that the palette gives these labels."""
        return self.pack(pixels)

    def after(self, chain: _core.Chain, grid_owner: "Container | None") -> "Container":
        """For the result of a step, which may have taken the grid of a second image."""
        return self

    def displacements(self, pixels: NDArray[Any]) -> NDArray[Any]:
        """A field's pixels, in the convention that the steps take."""
        return pixels

    def on(self, grid: Grid) -> "Container":
        """For a result that has another grid."""
        return self

    def pack(self, pixels: NDArray[Any]) -> Any:
        return pixels


ARRAYS = Container()


@dataclass(frozen=True)
class Layout:
    """`shape` and `channel_axes` are those of the pixels as an array, also for an image."""

    container: Container
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    channel_axes: tuple[int, ...]
    grid: Grid
    is_labels: bool = False
    oriented_data: str = ""  # What has directions in it, such as "vectors".
    series_axes: tuple[int, ...] = ()  # Those of the channel axes that hold no components, such as time.

    @staticmethod
    def of(container: Container, pixels: Any, channel_axes: tuple[int, ...], grid: Grid) -> "Layout":
        if pixels.dtype.kind not in "biuf" or pixels.dtype.itemsize > 8:
            raise TypeError(
                f"image must have Boolean, integer or real pixels of at most 64 bits, not {pixels.dtype}"
            )
        if not all(length > 0 for length in pixels.shape):
            raise ValueError(f"image must have a known size and some pixels, but its shape is {pixels.shape}")
        return Layout(container, pixels.dtype.newbyteorder("="), pixels.shape, channel_axes, grid)

    def __hash__(self) -> int:
        """Each call on a DeviceImage looks its plan up by this, and the grid's numbers are slow to hash."""
        return hash(self.shape)

    def contents(self) -> _core.Contents:
        is_labels = self.is_labels or self.dtype.kind == "b"
        stored = _arrays.sample_type(self.dtype)
        channels = [(self.shape[axis], axis not in self.series_axes) for axis in reversed(self.channel_axes)]
        container = self.container
        return _core.Contents(
            is_labels, self.oriented_data, stored, not container.counts_from_x, container.unit, channels
        )

    @cached_property
    def channel_shape(self) -> tuple[int, ...]:
        return tuple(self.shape[axis] for axis in self.channel_axes)

    @cached_property
    def axes_from_x(self) -> list[int]:
        return self.spatial_axes[::-1]

    @cached_property
    def spatial_axes(self) -> list[int]:
        return [axis for axis in range(len(self.shape)) if axis not in self.channel_axes]

    def reordered(self, values: Sequence[T]) -> list[T]:
        """Turns per-axis values from the caller's order to x first, or back."""
        return list(values if self.container.counts_from_x else reversed(values))

    def with_components(self, lengths: tuple[int, ...]) -> "Layout":
        """With these axes at the end."""
        shape = self.shape + lengths
        return replace(
            self, shape=shape, channel_axes=(*self.channel_axes, *range(len(self.shape), len(shape)))
        )

    def as_vectors(self, pixels: NDArray[Any]) -> NDArray[Any]:
        """With all the channels along one last axis."""
        return pixels.transpose(*self.spatial_axes, *self.channel_axes).reshape(*self.grid.size[::-1], -1)

    def joined_axes(self, joins_components: bool) -> list[int]:
        return [axis for axis in self.channel_axes if (axis not in self.series_axes) == joins_components]

    def without(self, axes: Sequence[int]) -> "Layout":
        """Without these channel axes."""
        kept = [axis for axis in range(len(self.shape)) if axis not in axes]
        return replace(
            self,
            shape=tuple(self.shape[axis] for axis in kept),
            channel_axes=tuple(kept.index(axis) for axis in self.channel_axes if axis in kept),
            series_axes=tuple(kept.index(axis) for axis in self.series_axes if axis in kept),
        )

    def on(self, grid: Grid) -> "Layout":
        if grid == self.grid:
            return self
        lengths = dict(zip(self.axes_from_x, grid.size, strict=True))
        shape = tuple(lengths.get(axis, length) for axis, length in enumerate(self.shape))
        return replace(self, container=self.container.on(grid), shape=shape, grid=grid)


def three(values: Sequence[T], missing: T) -> list[T]:
    """A 2-D image is a 3-D one with one slice."""
    return [*values, missing][:3]


def three_by_three(matrix: Sequence[Sequence[float]]) -> list[list[float]]:
    return three([three(row, 0.0) for row in matrix], [0.0, 0.0, 1.0])
