"""SimpleITK's and ITK's images. Neither is imported here first: whoever passes one has done so."""

import re
import sys
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from .._checks import channel_axes_in
from .._layout import Container, Grid, Layout

# Those in an image's metadata that tell what its values stand for.
_TELLING_KEYS = ("Segment0_ID", "intent_code", "DWMRI_b-value")


def is_image(image: object) -> bool:
    bases = type(image).__mro__
    return _is_simpleitk_image(image) or any(base.__name__.startswith("itkImageBase") for base in bases)


def _is_simpleitk_image(image: object) -> bool:
    return "SimpleITK" in sys.modules and isinstance(image, sys.modules["SimpleITK"].Image)


def unpack(image: Any, channel_axis: object) -> tuple[NDArray[Any], Layout]:
    kind = _SimpleItkImage if _is_simpleitk_image(image) else _ItkImage
    pixels, container = kind.open(image)
    dimension = len(container.spacing)
    channels = channel_axes_in(channel_axis, dimension)
    container = replace(container, spatial=tuple(axis for axis in range(dimension) if axis not in channels))
    grid = container.grid(tuple(pixels.shape[dimension - 1 - axis] for axis in container.spatial))
    channel_axes = (*sorted(dimension - 1 - axis for axis in channels), *range(dimension, pixels.ndim))
    keys = kind.metadata(image)
    return pixels, replace(
        Layout.of(container, pixels, channel_axes, grid),
        is_labels="Segment0_ID" in keys or keys.get("intent_code") in ("1002", "1003"),
        oriented_data=_oriented_data(image, keys, pixels),
    )


def _oriented_data(image: Any, keys: dict[str, str], pixels: NDArray[Any]) -> str:
    """A type that does not say holds vectors if it has a real component for each axis."""
    if "DWMRI_b-value" in keys:
        return "diffusion gradients"
    if typed := re.match(r"itkImage([A-Z]+)", type(image).__name__):
        if typed[1].startswith(("V", "CV")):
            return "vectors"
        return "tensors" if typed[1].startswith(("SSRT", "DT")) else ""
    dimension = len(image.GetSpacing())
    if pixels.dtype.kind != "f" or pixels.ndim == dimension:
        return ""
    return {(2, 2): "vectors", (3, 3): "vectors", (3, 6): "tensors"}.get((dimension, pixels.shape[-1]), "")


@dataclass(frozen=True, eq=False)
class _Image(Container):
    """The geometry of all the image's axes, of which the `spatial` ones are filtered."""

    counts_from_x = True
    holds_booleans = False

    spacing: NDArray[np.float64]
    origin: NDArray[np.float64]  # Of the first pixel.
    direction: NDArray[np.float64]
    spatial: tuple[int, ...] = ()

    @property
    def dimension(self) -> int:
        return len(self.spacing)

    def grid(self, size: tuple[int, ...]) -> Grid:
        axes = list(self.spatial)
        return Grid(
            size,
            tuple(self.spacing[axes].tolist()),
            tuple(self.origin[axes].tolist()),
            tuple(tuple(row) for row in self.direction[axes][:, axes].tolist()),
        )

    def on(self, grid: Grid) -> "_Image":
        axes = list(self.spatial)
        spacing, origin, direction = self.spacing.copy(), self.origin.copy(), self.direction.copy()
        spacing[axes], origin[axes] = grid.spacing, grid.origin[: len(axes)]
        direction[np.ix_(axes, axes)] = np.array(grid.direction)[: len(axes), : len(axes)]
        return replace(self, spacing=spacing, origin=origin, direction=direction)

    def with_one_component_axis(self, pixels: NDArray[Any]) -> NDArray[Any]:
        dimension = len(self.spacing)
        return pixels.reshape(*pixels.shape[:dimension], -1) if pixels.ndim > dimension else pixels


class _SimpleItkImage(_Image):
    @staticmethod
    def open(image: Any) -> tuple[NDArray[Any], _Image]:
        import SimpleITK

        if image.GetNumberOfPixels() == 0:
            raise ValueError("image has no pixels")
        if image.GetPixelIDTypeAsString().startswith("label"):
            raise TypeError("image is a label map; convert it with SimpleITK.LabelMapToLabel")
        direction = np.reshape(image.GetDirection(), (image.GetDimension(), -1))
        container = _SimpleItkImage(np.array(image.GetSpacing()), np.array(image.GetOrigin()), direction)
        return SimpleITK.GetArrayViewFromImage(image), container

    @staticmethod
    def metadata(image: Any) -> dict[str, str]:
        return {key: image.GetMetaData(key) for key in _TELLING_KEYS if image.HasMetaDataKey(key)}

    def pack(self, pixels: NDArray[Any]) -> Any:
        import SimpleITK

        pixels = self.with_one_component_axis(pixels)
        image = SimpleITK.GetImageFromArray(pixels, isVector=pixels.ndim > len(self.spacing))
        image.SetSpacing(self.spacing.tolist())
        image.SetOrigin(self.origin.tolist())
        image.SetDirection(self.direction.ravel().tolist())
        return image


@dataclass(frozen=True, eq=False)
class _ItkImage(_Image):
    start: tuple[int, ...] = ()  # The first pixel's index.
    zero: tuple[float, ...] = ()  # The point of index 0.
    type_name: str = ""  # The types themselves cannot be pickled.
    pixel: tuple[np.dtype[Any], tuple[int, ...]] | None = None

    @staticmethod
    def open(image: Any) -> tuple[NDArray[Any], _Image]:
        import itk

        if image.GetSource():
            image.GetSource().UpdateLargestPossibleRegion()
        if image.GetBufferedRegion().GetNumberOfPixels() == 0 or image.GetBufferPointer() is None:
            raise ValueError("image has no pixels")
        pixels = np.asarray(itk.array_view_from_image(image, update=False))
        start = image.GetBufferedRegion().GetIndex()
        return pixels, _ItkImage(
            np.array(image.GetSpacing()),
            np.array(image.TransformIndexToPhysicalPoint(start)),
            itk.array_from_matrix(image.GetDirection()),
            start=tuple(start),
            zero=tuple(image.GetOrigin()),
            type_name=type(image).__name__,
            pixel=(pixels.dtype, pixels.shape[image.GetImageDimension() :]),
        )

    @staticmethod
    def metadata(image: Any) -> dict[str, str]:
        dictionary = image.GetMetaDataDictionary()
        return {key: str(dictionary[key]) for key in _TELLING_KEYS if dictionary.HasKey(key)}

    def on(self, grid: Grid) -> _Image:
        moved = super().on(grid)
        return replace(
            cast(_ItkImage, moved), start=(0,) * len(self.start), zero=tuple(moved.origin.tolist())
        )

    def pack(self, pixels: NDArray[Any]) -> Any:
        import itk

        pixels = self.with_one_component_axis(pixels)
        # A view would lose its pixels with its Python object, while a pipeline may still hold the image.
        image = itk.image_from_array(pixels, ttype=self._type_for(pixels))
        image.SetSpacing(self.spacing.tolist())
        image.SetOrigin(self.zero)
        image.SetDirection(itk.matrix_from_array(self.direction))
        image.SetRegions(itk.ImageRegion[len(self.start)](self.start, itk.size(image)))
        return image

    def _type_for(self, pixels: NDArray[Any]) -> Any:
        import itk

        dimension = len(self.spacing)
        if (pixels.dtype, pixels.shape[dimension:]) == self.pixel:
            types = (*itk.Image.values(), *itk.VectorImage.values())
            return next(known for known in types if known.__name__ == self.type_name)
        template = itk.VectorImage if pixels.ndim > dimension else itk.Image
        for (component, its_dimension), known in template.items():
            is_number = hasattr(component, "short_name")
            if its_dimension == dimension and is_number and component.dtype == pixels.dtype:
                return known
        raise TypeError(f"the result has {pixels.dtype} pixels, for which this itk has no such image type")
