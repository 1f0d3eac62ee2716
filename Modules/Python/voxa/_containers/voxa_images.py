"""Filters a voxa.Image, and gives the result the header that the command would."""

import copy
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _axes, _core, _image
from .._checks import channel_axes_in
from .._layout import Container, Grid, Layout, three, three_by_three
from .._running import Running
from .._warnings import warn


@dataclass(frozen=True, eq=False)
class ImageContainer(Container):
    """Of x, y and z, the `spatial` ones are filtered. The header's sizes and type are set from the pixels."""

    counts_from_x = True

    header: _core.Header
    sources: tuple[_image.Source, ...] = ()
    spatial: tuple[int, ...] = ()

    @property
    def unit(self) -> str:
        return self.header.unit

    @property
    def dimension(self) -> int:
        return self.header.dimension

    @property
    def has_palette(self) -> bool:
        return self.header.has_palette

    def layout(self, pixels: NDArray[Any], channel_axis: object) -> Layout:
        header, names = self.header, _axes.names_of(self.header)
        channels = channel_axes_in(channel_axis, header.dimension)
        spatial = tuple(axis for axis in range(header.dimension) if axis not in channels)
        places = [names.index("xyz"[axis]) for axis in spatial]
        # With a channel among x, y and z, each slice is filtered as the first one would be.
        columns = [*spatial, *(axis for axis in range(3) if axis not in spatial)]
        grid = Grid(
            tuple(pixels.shape[place] for place in places),
            tuple(header.spacing[axis] for axis in spatial),
            tuple(header.origin),
            tuple(tuple(row[axis] for axis in columns) for row in header.direction),
        )
        channel_axes = tuple(axis for axis in range(pixels.ndim) if axis not in places)
        layout = Layout.of(replace(self, spatial=spatial), pixels, channel_axes, grid)
        series = tuple(axis for axis in channel_axes if names[axis] in _axes.SERIES)
        return replace(
            layout, is_labels=header.is_labels, oriented_data=header.oriented_data, series_axes=series
        )

    def on(self, grid: Grid) -> "ImageContainer":
        header, axes = copy.copy(self.header), list(self.spatial)
        spacing, direction = np.array(header.spacing), np.array(header.direction)
        spacing[axes] = grid.spacing
        columns = axes if len(axes) < header.dimension else [0, 1, 2]
        direction[:, columns] = np.array(three_by_three(grid.direction))[:, : len(columns)]
        header.spacing, header.direction = spacing.tolist(), direction.tolist()
        header.origin = three(grid.origin, 0.0)
        header.is_regridded = True
        return replace(self, header=header)

    def after(self, chain: _core.Chain, grid_owner: Container | None) -> "ImageContainer":
        # Any other kind of image has a grid, but no header.
        owner = grid_owner if isinstance(grid_owner, ImageContainer) else ImageContainer(_core.Header())
        header = self.header.after(chain, None if grid_owner is None else owner.header)
        for name in ("spacing", "origin", "direction"):  # The chain knows only the axes that are filtered.
            setattr(header, name, getattr(self.header, name))
        return replace(self, header=header, sources=tuple(dict.fromkeys(self.sources + owner.sources)))

    def displacements(self, pixels: NDArray[Any]) -> NDArray[Any]:
        header = self.header_of(pixels)
        samples = _axes.to_samples(header, pixels)
        with Running():
            converted, warnings = _core.as_displacement_field(header, samples)
        for message in warnings:
            warn(f"the field: {message}")
        return pixels if converted is None else _axes.to_array(*converted)

    def coloured(self, pixels: NDArray[Any]) -> _image.Image:
        header = self.header_of(pixels)
        samples = _axes.to_samples(header, pixels)
        with Running():
            header, samples = _core.coloured(header, samples)
        return _image.holding(_axes.to_array(header, samples), header, self.sources)

    def header_of(self, pixels: NDArray[Any]) -> _core.Header:
        header = copy.copy(self.header)
        _axes.set_layout(header, pixels)
        return header

    def pack(self, pixels: NDArray[Any]) -> Any:
        header = self.header_of(pixels)
        if header.has_segments:
            samples = _axes.to_samples(header, pixels)
            with Running():
                header = _core.with_tight_segments(header, samples)
        return _image.holding(pixels, header, self.sources)


def unpack(image: _image.Image, channel_axis: object) -> tuple[NDArray[Any], Layout]:
    container = ImageContainer(_image.describe(image), image._sources)
    pixels = np.asarray(image.array)
    return pixels, container.layout(pixels, channel_axis)
