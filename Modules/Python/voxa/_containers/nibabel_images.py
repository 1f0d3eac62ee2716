"""nibabel's images, whose headers go through the code that reads and writes NIfTI files.

nibabel is never imported here first: whoever passes one of its images has done so.
"""

import io
import sys
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _arrays, _axes, _core
from .._layout import Grid, Layout
from .voxa_images import ImageContainer

_RAS_TO_LPS = np.diag([-1.0, -1.0, 1.0, 1.0])
_PLACES = 8  # The parts of a colour or of a complex number, and then NIfTI's seven axes.


def is_image(image: object) -> bool:
    module = sys.modules.get("nibabel.spatialimages")
    return module is not None and isinstance(image, module.SpatialImage)


@dataclass(frozen=True, eq=False)
class _NibabelImage(ImageContainer):
    holds_booleans = False
    indexes_from_x = True

    image_class: Any = None
    affine: NDArray[np.float64] | None = None  # The input's, while that holds.
    is_moved: bool = False
    nifti: _core.Header | None = None  # With the geometry that its fields give, which may be rounded.
    other_header: Any = None  # Of an image that is not NIfTI.

    def on(self, grid: Grid) -> "_NibabelImage":
        return replace(self, header=super().on(grid).header, is_moved=True)

    def pack(self, pixels: NDArray[Any]) -> Any:
        import nibabel

        header = self.header_of(pixels)
        affine = _affine_of(header) if self.is_moved else self.affine
        if not self.is_moved and self.nifti is not None:
            header.spacing, header.origin = self.nifti.spacing, self.nifti.origin
            header.direction = self.nifti.direction
        encoded, places = _core.encode_nifti(header)
        kind = (
            nibabel.Nifti1Image if nibabel.Nifti1Header.may_contain_header(encoded) else nibabel.Nifti2Image
        )
        fields = kind.header_class.from_fileobj(io.BytesIO(encoded), check=False)
        data = _to_data(_in_other_triangle(pixels, header), header, places, fields)
        if issubclass(self.image_class, nibabel.Nifti1Pair):
            is_same_version = issubclass(self.image_class.header_class, nibabel.Nifti2Header) == (
                kind is nibabel.Nifti2Image
            )
            return (self.image_class if is_same_version else kind)(data, affine, fields)
        if self._fits_own_class(data, fields):
            image = self.image_class(data, affine, self.other_header)
            image.set_data_dtype(data.dtype)
            return image
        return kind(data, affine, fields)

    def _fits_own_class(self, data: NDArray[Any], fields: Any) -> bool:
        """Any result that it could not be saved with becomes NIfTI."""
        import nibabel

        if not issubclass(self.image_class, nibabel.MGHImage | nibabel.AnalyzeImage) or fields["intent_code"]:
            return False
        if self.is_moved and self.image_class is nibabel.AnalyzeImage:
            return False
        return data.dtype.name in ("uint8", "int16", "int32", "float32")


def unpack(image: Any, channel_axis: object, needs_pixels: bool) -> tuple[NDArray[Any], Layout]:
    import nibabel

    is_nifti = isinstance(image, nibabel.Nifti1Pair)
    if needs_pixels:
        data = np.asanyarray(image.dataobj)
    else:
        data = np.broadcast_to(np.zeros((), image.get_data_dtype()), image.shape)
    if isinstance(data, np.ma.MaskedArray):
        raise TypeError("image holds a masked array, but filters know no masks; fill it first")
    if data.dtype.name in ("bool", "float16"):
        is_mask, data = data.dtype.kind == "b", data.astype("uint8" if data.dtype.kind == "b" else "float32")
    else:
        is_mask = False

    fields = _fields_of(image, data)
    stream = io.BytesIO()
    fields.write_to(stream)
    nifti, header = _core.decode_nifti(stream.getvalue()), _core.decode_nifti(stream.getvalue())
    has_transform = fields["sform_code"] or fields["qform_code"]
    affine = None if image.affine is None else np.array(image.affine)
    if affine is not None and not (has_transform and np.array_equal(affine, fields.get_best_affine())):
        _place(header, affine)
    header.is_labels |= is_mask
    container = _NibabelImage(
        header, (), (), type(image), affine, False, nifti, None if is_nifti else image.header.copy()
    )
    pixels = _in_other_triangle(_to_array(data, header), header)
    return pixels, container.layout(pixels, channel_axis)


def _fields_of(image: Any, data: NDArray[Any]) -> Any:
    """The NIfTI header of a single file that holds this data, unscaled, where the image's affine puts it."""
    import nibabel.spatialimages

    is_nifti = isinstance(image, nibabel.Nifti1Pair)
    is_second = isinstance(image.header, nibabel.Nifti2Header) or max(data.shape, default=0) >= 2**15
    kind = nibabel.Nifti2Image if is_second else nibabel.Nifti1Image
    try:
        fields = kind(data, image.affine, image.header if is_nifti else None, dtype=data.dtype).header
    except nibabel.spatialimages.HeaderDataError as error:
        raise TypeError(f"image is not one that NIfTI could hold: {error}") from None
    if isinstance(image, nibabel.MGHImage):
        fields.set_xyzt_units("mm")
    return fields


def _place(header: _core.Header, affine: NDArray[np.float64]) -> None:
    lps = _RAS_TO_LPS @ affine
    if not np.isfinite(lps).all() or np.linalg.matrix_rank(lps[:3, :3]) < 3:
        raise ValueError("image has an affine that is singular or not finite")
    spacing = np.linalg.norm(lps[:3, :3], axis=0)
    header.spacing, header.origin = spacing.tolist(), lps[:3, 3].tolist()
    header.direction = (lps[:3, :3] / spacing).tolist()


def _affine_of(header: _core.Header) -> NDArray[np.float64]:
    lps = np.eye(4)
    lps[:3, :3], lps[:3, 3] = np.multiply(header.direction, header.spacing), header.origin
    return _RAS_TO_LPS @ lps + 0.0


def _to_array(data: NDArray[Any], header: _core.Header) -> NDArray[Any]:
    """A view of nibabel's data, in the order of an Image's array."""
    axes = header.axes
    parts = data[..., None].view(np.dtype(header.type.name).newbyteorder(_byte_order(data.dtype)))
    parts = np.moveaxis(np.asarray(parts), -1, 0)[(..., *[None] * (_PLACES - 1 - data.ndim))]
    places = [axes[index].in_header for index in _axes.order_of(header)]
    unused = [place for place in range(_PLACES) if place not in places]
    return parts.transpose(places + unused).squeeze(tuple(range(len(places), _PLACES)))


def _byte_order(dtype: np.dtype[Any]) -> Any:
    return "=" if dtype.isnative else "S"


def _to_data(pixels: NDArray[Any], header: _core.Header, places: list[int], fields: Any) -> NDArray[Any]:
    """In Fortran order, as nibabel reads a file."""
    in_file = np.argsort([places[index] for index in _axes.order_of(header)])[::-1]
    samples = _arrays.in_c_order(pixels.transpose(in_file))
    return np.reshape(samples.reshape(-1).view(fields.get_data_dtype()), fields.get_data_shape(), order="F")


def _in_other_triangle(pixels: NDArray[Any], header: _core.Header) -> NDArray[Any]:
    """NIfTI lists a symmetric matrix's lower triangle, and an Image its upper one."""
    names = _axes.names_of(header)
    if "3D-symmetric-matrix" not in names:
        return pixels
    return pixels.take([0, 1, 3, 2, 4, 5], names.index("3D-symmetric-matrix"))
