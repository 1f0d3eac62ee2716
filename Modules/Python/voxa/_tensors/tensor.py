"""Filters the tensors of PyTorch, CuPy and JAX where they lie.

A tensor's own library brings it into the order and the type that Voxa takes, and the result back.
"""

import math
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import _arrays, _containers, _core, _runtime
from .._device_image import DeviceImage
from .._job import Job, Plan
from .._layout import Layout, three
from .._running import Running
from .libraries import Library, name_of, on_host

_LEGACY_STREAM = 1  # DLPack's name for the stream that Voxa works on.
_PAGE_BYTES = 2**21  # CUDA shares whole pages, so a result that is far smaller is not left in one.


def layout_of(tensor: Any, spacing: object, channel_axis: object) -> Layout:
    name = name_of(tensor.dtype)
    if name not in np.sctypeDict and name != "bfloat16":
        raise TypeError(f"image must have Boolean, integer or real pixels of 8 to 64 bits, not {name}")
    blank = np.broadcast_to(np.zeros((), "float32" if name == "bfloat16" else name), tuple(tensor.shape))
    return _containers.unpack(blank, spacing, channel_axis)[1]


class Tensor(DeviceImage):
    """A caller's tensor, for the length of one call. Its pixels are not touched until they are needed."""

    def __init__(self, tensor: Any, library: Library, layout: Layout, *, as_vectors: bool = False) -> None:
        """`as_vectors` makes its channels the components of one volume."""
        if library.has_gradient(tensor):
            raise ValueError(library.refusal)
        self.tensor, self._library, self._layout, self._as_vectors = tensor, library, layout, as_vectors
        self._ordinal = library.cuda_ordinal(tensor)
        self._detour = ""
        self._dense: Any = None  # What its series reads.

    @cached_property
    def _device(self) -> str:  # type: ignore[override]
        try:
            with Running():
                return "" if self._ordinal is None else str(_core.find_cuda_device(self._ordinal))
        except RuntimeError:
            return ""  # The report will say why.

    @cached_property
    def _series(self) -> _core.Series:  # type: ignore[override]
        return self.to_series(copies=False)

    def to_series(self, *, copies: bool) -> _core.Series:
        """Unless it `copies`, the series may only be used while this object lives."""
        if self._ordinal is not None:
            try:
                return self._take_from_cuda(copies)
            except _core.DeviceError as error:
                self._note_detour(str(error))
        elif not self._library.is_on_host(self.tensor):
            self._note_detour("it does not lie on one CUDA device")
        pixels, layout = self.numpy(), self._layout
        if self._as_vectors:
            spatial = range(layout.grid.dimension)[::-1]
            return _arrays.to_series(layout.as_vectors(pixels), spatial, has_components=True)
        return _arrays.to_series(pixels, layout.axes_from_x)

    def numpy(self) -> NDArray[Any]:
        return np.asarray(on_host(self.tensor))

    def _series_for(self, job: Job) -> _core.Series:
        return self._series

    def _filtered(self, plan: Plan, series: _core.Series) -> Any:
        library = self._library
        if series.is_on_device:
            result = self.of_same_kind(plan.run(series, None), plan.output)
        else:
            with library.selecting(self.tensor):
                result = library.from_numpy(plan.run_on_host(series), self.tensor)
        _runtime.note_detour(self._detour)
        if result.dtype == self.tensor.dtype or not plan.chain.keeps_type:
            return result
        with library.selecting(self.tensor):
            return library.converted(result, self.tensor.dtype)

    def of_same_kind(self, series: _core.Series, layout: Layout) -> Any:
        """A tensor beside this one, which takes the series over."""
        with self._library.selecting(self.tensor):
            if self._ordinal is not None:
                try:
                    return self._lend_to_cuda(series, layout, self._ordinal)
                except _core.DeviceError as error:
                    self._note_detour(str(error))
            return self._library.from_numpy(DeviceImage._holding(series, layout).numpy(), self.tensor)

    def _note_detour(self, cause: str) -> None:
        self._detour = self._detour or f"the tensor went through the host, since {cause}"

    def _take_from_cuda(self, copies: bool) -> _core.Series:
        library, layout = self._library, self._layout
        spatial, channels = layout.spatial_axes, list(layout.channel_axes)
        with library.selecting(self.tensor):
            pixel_type = self._working_type()
            self._dense = library.in_c_order(
                library.converted(self.tensor, getattr(library.module, pixel_type.name)),
                spatial + channels if self._as_vectors else channels + spatial,
            )
            capsule = self._dense.__dlpack__(stream=_LEGACY_STREAM)
        components = math.prod(layout.channel_shape) if self._as_vectors else 1
        with Running():
            return _core.take_from_cuda(capsule, pixel_type, components, three(layout.grid.size, 1), copies)

    def _working_type(self) -> _core.PixelType:
        """64-bit integers get the type that they would on the host."""
        usual = _core.working_type(_arrays.sample_type(self.dtype))
        if self.dtype.kind not in "iu" or self.dtype.itemsize < 8:
            return usual
        reals = self._library.converted(self.tensor, self._library.module.float64)
        least, greatest = float(reals.min()), float(reals.max())
        for narrow in usual, _core.PixelType.uint32:
            if np.iinfo(narrow.name).min <= least and greatest <= np.iinfo(narrow.name).max:
                return narrow
        if max(-least, greatest) >= 2**53:
            raise ValueError(
                "image has integers of 2^53 or more, which would lose digits; convert it to float64"
            )
        return _core.PixelType.float64

    def _lend_to_cuda(self, series: _core.Series, layout: Layout, ordinal: int) -> Any:
        library, channels = self._library, list(layout.channel_axes)
        components = [channels.pop()] if series.has_components else []
        axes = channels + layout.spatial_axes + components
        shape = [layout.shape[axis] for axis in axes]
        with Running():
            lent = _core.lend_to_cuda(series, ordinal, shape)
        parts = [library.module.from_dlpack(part) for part in lent]
        result = parts[0] if len(parts) == 1 else library.module.concatenate(parts).reshape(shape)
        if result.nbytes < _PAGE_BYTES:
            result = library.copy(result)
        return library.in_c_order(result, [axes.index(axis) for axis in range(len(axes))])
