"""The compiled extension. Its lists of three run from x to z."""

import enum
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

version: str

Backend = enum.Enum("Backend", "auto opencl cpu")
PixelType = enum.Enum("PixelType", "uint8 int8 uint16 int16 uint32 int32 float32 float64")
SampleType = enum.Enum("SampleType", "uint8 int8 uint16 int16 uint32 int32 float32 float64 uint64 int64")
Kind = enum.Enum("Kind", "INTEGER REAL FLAG TYPE CHOICE TEXT IMAGE GRID TRANSFORM PAIRED OPERAND NAMED")
Count = enum.Enum("Count", "ONE PER_AXIS LIST POINTS")
Yields = enum.Enum("Yields", "ROUNDED EVOLVED SAME FLOAT REAL MASK CHOSEN VARIES")
Components = enum.Enum("Components", "ONE GRADIENT SYMMETRIC_MATRIX DISPLACEMENT LIST")

_Request = tuple[Backend, str, bool]

class DeviceError(RuntimeError): ...

class Cause:
    name: str

class RunReport:
    backend: Backend
    device: str
    cause: Cause
    reason: str
    uploaded_bytes: int
    downloaded_bytes: int
    slabs: int
    seconds: float

class DeviceInfo: ...

class Parameter:
    name: str
    help: str
    kind: Kind
    count: Count
    unit: str
    choices: list[str]
    fallback: float | None
    when_absent: str
    is_field: bool
    is_length: bool
    is_read_whole: bool
    gives_grid: bool
    is_required: bool

class Step:
    name: str
    filter: str
    summary: str
    yields: Yields
    parameters: list[Parameter]
    components: Components
    regrids: bool
    joins_volumes: bool
    takes_field: bool
    output: str
    def blends_labels(self, arguments: Arguments, itk_exact: bool, /) -> bool: ...

class Grid:
    dimension: int
    size: list[int]
    spacing: list[float]
    origin: list[float]
    direction: list[list[float]]
    def __init__(
        self,
        dimension: int,
        size: Sequence[int],
        spacing: Sequence[float],
        origin: Sequence[float],
        direction: Sequence[Sequence[float]],
        /,
    ) -> None: ...

class StridedArray:
    def __init__(
        self, array: NDArray[Any], type: SampleType, spatial: Sequence[int], has_components: bool
    ) -> None: ...

class Series:
    type: PixelType
    has_components: bool
    is_one_volume: bool
    is_on_device: bool
    @staticmethod
    def of(array: StridedArray, start: Sequence[int], /) -> Series: ...
    def to_device(self, request: _Request, /) -> Series: ...
    def store(self, array: StridedArray, /) -> None: ...

class SecondImage:
    def __init__(self, grid: Grid, pixels: Series | None) -> None: ...

class PairedImage:
    def __init__(
        self, grid: Grid, volumes: Series, channels: Sequence[int], unit_factor: float, /
    ) -> None: ...
    def require_fit(self, name: str, grid: Grid, contents: Contents, /) -> None: ...

class Mapping:
    dimension: int
    def add_affine(
        self, matrix: Sequence[Sequence[float]], centre: Sequence[float], offset: Sequence[float], /
    ) -> None: ...
    def add_field(self, field: SecondImage, /) -> None: ...
    def add_spline(self, coefficients: SecondImage, /) -> None: ...

class Arguments:
    def set(
        self, parameter: Parameter, values: Sequence[float], are_millimetres: Sequence[bool], /
    ) -> None: ...
    def set_text(self, parameter: Parameter, text: str, /) -> None: ...
    def set_findings(self, findings: Sequence[float], /) -> None: ...
    def attach_paired(self, parameter: Parameter, image: PairedImage, key: str, /) -> None: ...
    def attach_image(self, parameter: Parameter, image: SecondImage, unit_factor: float, /) -> None: ...
    def attach_transform(self, parameter: Parameter, mapping: Mapping, /) -> None: ...

class Contents:
    def __init__(
        self,
        is_labels: bool,
        oriented_data: str,
        type: SampleType,
        counts_from_last_axis: bool,
        unit: str,
        channels: Sequence[tuple[int, bool]],
        /,
    ) -> None: ...

class Chain:
    type: PixelType
    components: int
    grid: Grid
    keeps_type: bool
    gives_labels: bool
    joins_components: bool | None
    measures: bool
    has_procedure: bool
    warnings: list[str]
    ignores_axis_order: bool
    halo: list[int | None]
    def __init__(
        self,
        step: Step,
        arguments: Arguments,
        grid: Grid,
        type: PixelType,
        contents: Contents,
        itk_exact: bool,
        /,
    ) -> None: ...
    def alignment(
        self,
    ) -> tuple[
        tuple[list[list[float]], list[float]], tuple[list[list[float]], list[float]], list[Series], float
    ]: ...
    def part_read(
        self, start: Sequence[int], size: Sequence[int], /
    ) -> tuple[Sequence[int], Sequence[int]] | None: ...
    def run(
        self,
        input: Series,
        output: StridedArray | None,
        start: Sequence[int],
        request: _Request,
        check: Callable[[], None],
    ) -> tuple[list[RunReport], int, Series]: ...

class Statistics:
    count: int
    nan_count: int
    min: float
    max: float
    mean: float
    std: float
    sum: float
    percentiles: list[float]

# A question begins with the place of its image among the step's, and with whether it has the mask.
_Question = tuple[Any, ...]
_Answer = tuple[Any, ...]

def find_cuda_device(ordinal: int, /) -> int: ...
def take_from_cuda(
    tensor: Any, type: PixelType, components: int, size: Sequence[int], copies: bool
) -> Series: ...
def lend_to_cuda(series: Series, ordinal: int, shape: Sequence[int], /) -> list[Any]: ...
def measure(
    image: Series,
    mask: PairedImage | None,
    percentiles: Sequence[float],
    request: _Request,
    check: Callable[[], None],
) -> tuple[Statistics, list[RunReport]]: ...
def ask(
    question: _Question, image: Series, mask: PairedImage | None, request: _Request, check: Callable[[], None]
) -> _Answer: ...
def tabulate_labels(
    labels: PairedImage, values: PairedImage | None, request: _Request, check: Callable[[], None]
) -> tuple[bytes, list[RunReport]]: ...
def compare_labels(
    first: PairedImage, second: PairedImage, request: _Request, check: Callable[[], None], /
) -> tuple[bytes, list[RunReport]]: ...
def merged(answers: Sequence[_Answer], /) -> _Answer: ...
def measure_through(
    surveyor: Callable[[_Question], _Answer], type: PixelType, has_mask: bool, percentiles: Sequence[float], /
) -> Statistics: ...
def survey_through(surveyor: Callable[[_Question], _Answer], chain: Chain, /) -> list[float]: ...

class Axis:
    size: int
    is_spatial: bool
    kind: str
    step: float
    unit: str
    in_header: int
    holds_components: bool

class Header:
    """Its lists are copies, so a change to one counts only once it is assigned."""

    type: SampleType
    axes: list[Axis]
    spacing: list[float]
    origin: list[float]
    direction: list[list[float]]
    unit: str
    key_values: list[tuple[str, str]]
    is_labels: bool
    palette: list[list[int]]
    diffusion: list[tuple[float, list[float]]] | None
    sidecar: str
    is_regridded: bool
    dimension: int
    volumes: int
    fields: list[tuple[str, str]]
    has_palette: bool
    has_segments: bool
    needs_three_dimensions: bool
    oriented_data: str
    def after(self, chain: Chain, grid_owner: Header | None) -> Header: ...

_Image = tuple[Header, NDArray[np.uint8]]

def read(name: bytes, series: str, allows_outside_data: bool, /) -> tuple[_Image, list[bytes], list[str]]: ...
def write(
    header: Header,
    samples: NDArray[Any],
    name: bytes,
    compresses: bool,
    sources: Sequence[tuple[bytes, Sequence[bytes]]],
    /,
) -> list[str]: ...
def coloured(header: Header, samples: NDArray[Any], /) -> _Image: ...
def as_displacement_field(header: Header, samples: NDArray[Any], /) -> tuple[_Image | None, list[str]]: ...
def with_tight_segments(header: Header, samples: NDArray[Any], /) -> Header: ...
def decode_nifti(header: bytes, /) -> Header: ...
def encode_nifti(header: Header, /) -> tuple[bytes, list[int]]: ...
def millimetres_in(text: str, /) -> float | None: ...
def unit_name(spelling: str, /) -> str: ...
def unit_factor(source: str, target: str, /) -> float | None: ...
def steps() -> list[Step]: ...
def devices() -> list[DeviceInfo]: ...
def warm_up() -> None: ...
def set_cache_limit(size: int, /) -> None: ...
def release_cached_memory() -> None: ...
def allocate(size: int, /) -> NDArray[np.uint8]: ...
def copy_dense(source: NDArray[Any], array: NDArray[Any]) -> None: ...
def describe_misfits(count: int, itk_exact: bool, /) -> str: ...
def working_type(type: SampleType, /) -> PixelType: ...
