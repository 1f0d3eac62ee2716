"""Each filter's signature and docstring, from the table of steps."""

import inspect
import textwrap
from dataclasses import dataclass

from . import _core
from ._table import PARAMETERS, STEPS

_REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class _Argument:
    name: str
    annotation: str
    default: object
    help: str


class _Source(str):
    """An annotation that is shown without quotes."""

    def __repr__(self) -> str:
        return str(self)


_IMAGE = _Argument(
    "image",
    "array, Dask array, tensor, Image, DeviceImage, or a nibabel, SimpleITK or ITK image",
    _REQUIRED,
    "It has 2 or 3 spatial axes, and is left unchanged. Values for each axis come in the order of an array's "
    "axes, and as x, y, z for an image.",
)
_COMMON = [
    _Argument(
        "spacing",
        "float | Sequence[float] | NDArray[Any] | None",
        None,
        "The distance between an array's pixels, which is 1 if not given. Images have their own.",
    ),
    _Argument(
        "channel_axis",
        "int | Sequence[int] | None",
        None,
        "The axes that are not spatial. Each channel is filtered by itself. Required above 3-D.",
    ),
    _Argument(
        "backend",
        "Literal['auto', 'opencl', 'cpu']",
        "auto",
        "Where to run. With any but 'auto', the filter runs there or raises RuntimeError.",
    ),
    _Argument(
        "device",
        "int | str | DeviceInfo | None",
        None,
        "The OpenCL device to run on: one of devices(), its index, part of its name, or such as 'cuda:1'. "
        "A tensor or a DeviceImage brings its own.",
    ),
    _Argument(
        "itk_exact",
        "bool",
        False,
        "Give stock ITK's result, quirks and all: truncated integers, blended labels, a NaN that spreads.",
    ),
]
_PIXELS = {
    _core.Yields.ROUNDED: "the input's type",
    _core.Yields.EVOLVED: "the input's type, or a real one with itk_exact",
    _core.Yields.SAME: "the input's type",
    _core.Yields.FLOAT: "float32",
    _core.Yields.REAL: "float32, or float64 where that cannot hold the input",
    _core.Yields.MASK: "uint8",
    _core.Yields.CHOSEN: "the chosen type",
}


def signature(step: str) -> inspect.Signature:
    """Only the image and the step's first argument go by position, so that the table is free to grow."""
    own = _own_arguments(step)
    by_position = own[:1] if own and own[0].annotation != "bool" and own[0].name != "dtype" else []
    return inspect.Signature(
        [inspect.Parameter("image", inspect.Parameter.POSITIONAL_OR_KEYWORD)]
        + [
            inspect.Parameter(
                argument.name,
                inspect.Parameter.POSITIONAL_OR_KEYWORD
                if argument in by_position
                else inspect.Parameter.KEYWORD_ONLY,
                default=argument.default,
                annotation=_Source(argument.annotation),
            )
            for argument in own + _COMMON
        ]
    )


def docstring(step: str) -> str:
    declared = STEPS[step]
    pixels = _PIXELS.get(declared.yields) or _in_numpys_terms(declared.output)
    result = f"Of the same kind as the image. Its pixels have {pixels}."
    if declared.components is not _core.Components.ONE:
        result += f" The components lie along {'the' if declared.takes_field else 'a new'} last axis."
    if declared.components not in (_core.Components.ONE, _core.Components.LIST):
        result += " For an array they follow the order of its axes."
    lines = [f"{declared.summary}.", ""]
    if declared.filter:
        lines += [f"ITK's filter for this is {declared.filter}ImageFilter.", ""]
    lines += ["Parameters", "----------"]
    for argument in (_IMAGE, *_own_arguments(step), *_COMMON):
        default = "" if argument.default is _REQUIRED else f", default {argument.default!r}"
        lines += [f"{argument.name} : {argument.annotation}{default}", *_indented(argument.help)]
    return "\n".join([*lines, "", "Returns", "-------", "image", *_indented(result), ""])


def _in_numpys_terms(text: str) -> str:
    return text.replace("float", "float32").replace("double", "float64").replace("--itk-exact", "itk_exact")


def _indented(text: str) -> list[str]:
    return textwrap.wrap(text, 79, initial_indent="    ", subsequent_indent="    ")


def _own_arguments(step: str) -> list[_Argument]:
    arguments = [
        _Argument(name, _annotation(parameter), _default(parameter), _help(name, parameter))
        for name, parameter in PARAMETERS[step].items()
    ]
    return sorted(arguments, key=lambda argument: argument.default is not _REQUIRED)


def _annotation(parameter: _core.Parameter) -> str:
    one = {
        _core.Kind.INTEGER: "int",
        _core.Kind.REAL: "float",
        _core.Kind.FLAG: "bool",
        _core.Kind.TYPE: "DTypeLike",
        _core.Kind.CHOICE: f"Literal{parameter.choices}",
        _core.Kind.TEXT: "str",
        _core.Kind.NAMED: "Mapping[str, Any]",
    }.get(parameter.kind, "Any")
    one += " | str" if parameter.is_length else ""
    annotation = {
        _core.Count.ONE: one,
        _core.Count.PER_AXIS: f"{one} | Sequence[{one}] | NDArray[Any]",
        _core.Count.LIST: "ArrayLike",
        _core.Count.POINTS: "ArrayLike",
    }[parameter.count]
    return f"{annotation} | None" if parameter.when_absent else annotation


def _default(parameter: _core.Parameter) -> object:
    if parameter.fallback is None:
        return _REQUIRED if parameter.is_required else None
    if parameter.kind is _core.Kind.CHOICE:
        return parameter.choices[int(parameter.fallback)]
    if parameter.kind is _core.Kind.FLAG:
        return bool(parameter.fallback)
    return int(parameter.fallback) if parameter.kind is _core.Kind.INTEGER else parameter.fallback


def _help(name: str, parameter: _core.Parameter) -> str:
    if name == "axis":
        use = parameter.help.partition(";")[0] + ". " if parameter.when_absent else ""
        return f"{use}Which of the spatial axes: 0 is an array's first, and an image's x."
    text = parameter.help + (f", in {parameter.unit}." if parameter.unit else ".")
    if parameter.count is _core.Count.PER_AXIS:
        text += " One value, or one for each axis."
    if parameter.kind in (_core.Kind.IMAGE, _core.Kind.GRID):
        text += " An image, or beside an array an array of the same spacing, with any components last."
    if parameter.is_length:
        text += " A value may be a length with its unit, such as '5mm'."
    if parameter.kind in (_core.Kind.PAIRED, _core.Kind.OPERAND, _core.Kind.NAMED):
        text += " An image has one volume, or one for each of the input's. An array has the input's grid."
    if parameter.kind is _core.Kind.TRANSFORM:
        text += " An affine matrix, a displacement field, or beside an image a SimpleITK or ITK transform;"
        text += " or a list of those."
    if "LPS" in parameter.help:
        text += " For an array, points and vectors follow the order of its axes."
    if name == "weights":
        text += " Or an array that is indexed as the pixels' array is; its shape then gives the radius."
    if parameter.when_absent:
        text += f" None means {parameter.when_absent.replace('--itk-exact', 'itk_exact')}."
    return text
