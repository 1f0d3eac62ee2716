"""Turns a filter's Python arguments into the library's values, x first."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import _containers, _core, _second_images
from ._checks import choice_in, flag_in, is_number, numbers_in
from ._job import Lengths, Value, Values
from ._layout import Layout
from ._table import PARAMETERS, STEPS
from ._tensors.libraries import name_of


def convert(step: str, arguments: Mapping[str, Any], layout: Layout) -> Values:
    """What is left out, or None where that is the default, is left to the library."""
    if "axis" in PARAMETERS[step]:
        arguments = {
            "axis": PARAMETERS[step]["axis"].fallback,
            **arguments,
        }  # It counts in the caller's order too.
    joins = STEPS[step].joins_volumes or arguments.get("reduce") is not None
    if joins and not layout.container.counts_from_x:
        if not layout.channel_axes:
            raise ValueError(f"{step} needs channel_axis, to name the axis that it joins")
        arguments = {name: value for name, value in arguments.items() if name != "across"}
    elif joins and layout.grid.dimension < layout.container.dimension:
        raise ValueError(f"{step} joins an image's components or time points, and not its channel_axis")
    values: Values = {}
    for name, value in arguments.items():
        parameter = PARAMETERS[step][name]
        if value is not None or not parameter.when_absent:
            values[name] = _convert(name, parameter, value, layout)
    if "weights" in values and np.ndim(arguments["weights"]) > 1:
        values["radius"] = _radius_of(np.shape(arguments["weights"]), values.get("radius"), layout)
    return values


def _convert(name: str, parameter: _core.Parameter, value: Any, layout: Layout) -> Value:
    if parameter.kind in (_core.Kind.IMAGE, _core.Kind.GRID):
        return _second_images.image_in(name, value, parameter, layout)
    if parameter.kind is _core.Kind.TRANSFORM:
        return _second_images.transforms_in(name, value, parameter, layout)
    if parameter.kind is _core.Kind.NAMED:
        if not isinstance(value, Mapping) or not all(isinstance(key, str) for key in value):
            raise TypeError(f"{name} must be a dict from names to images, not {type(value).__name__}")
        return {key: _second_images.paired_in(repr(key), image, layout) for key, image in value.items()}
    if parameter.kind is _core.Kind.PAIRED or (parameter.kind is _core.Kind.OPERAND and not is_number(value)):
        return _paired(name, parameter, value, layout)
    if parameter.kind is _core.Kind.TEXT:
        if not isinstance(value, str):
            raise TypeError(f"{name} must be text, not {value!r}")
        return value.encode(errors="replace").decode()
    if parameter.kind is _core.Kind.FLAG:
        return [float(flag_in(name, value))]
    if parameter.kind is _core.Kind.CHOICE:
        is_several = parameter.count is _core.Count.PER_AXIS and isinstance(value, list | tuple)
        choices = [
            parameter.choices.index(choice_in(name, item, parameter.choices))
            for item in (value if is_several else [value])
        ]
        if len(choices) not in (1, layout.grid.dimension):
            raise ValueError(f"{name} must be one choice, or one for each of {layout.grid.dimension} axes")
        return [*map(float, layout.reordered(choices))]
    if parameter.kind is _core.Kind.TYPE:
        return [_pixel_type(name, value).value]

    items = value if isinstance(value, list | tuple) else [value]
    if parameter.is_length and any(isinstance(item, str) for item in items):
        return _lengths(name, parameter, items, layout)
    return _numbers(name, parameter, value, layout, whole=parameter.kind is _core.Kind.INTEGER)


def _paired(name: str, parameter: _core.Parameter, value: Any, layout: Layout) -> Value:
    if parameter.is_read_whole and _containers.is_dask_array(value):
        raise TypeError(f"{name} is read whole, and so cannot be a Dask array")
    return _second_images.paired_in(name, value, layout, has_any_grid=name == "reference")


def _lengths(name: str, parameter: _core.Parameter, items: Sequence[Any], layout: Layout) -> Lengths:
    """Of numbers and of texts such as "5mm"."""
    values = [_core.millimetres_in(item) if isinstance(item, str) else item for item in items]
    if any(value is None for value in values):
        raise TypeError(f"{name} takes numbers, or lengths such as '5mm', not {', '.join(map(repr, items))}")
    marks = [isinstance(item, str) for item in items]
    numbers = _numbers(name, parameter, values[0] if len(values) == 1 else values, layout, whole=False)
    return Lengths(numbers, layout.reordered(marks) if parameter.count is _core.Count.PER_AXIS else marks)


def _numbers(
    name: str, parameter: _core.Parameter, value: Any, layout: Layout, *, whole: bool
) -> list[float]:
    numbers = numbers_in(name, value, whole=whole)
    if parameter.count is _core.Count.ONE and numbers.ndim > 0:
        raise TypeError(f"{name} takes one number, not {value!r}")
    dimension = layout.grid.dimension
    if parameter.count is _core.Count.PER_AXIS and numbers.shape not in ((), (1,), (dimension,)):
        raise ValueError(f"{name} must be one number, or one for each of {dimension} axes, not {value!r}")
    if parameter.count is _core.Count.POINTS:
        if numbers.ndim not in (1, 2) or numbers.shape[-1] != dimension:
            raise ValueError(f"{name} must be a point of {dimension} indices, or a list of such points")
        return [
            float(index) for point in np.atleast_2d(numbers) for index in layout.reordered(point.tolist())
        ]
    flat = [float(number) for number in numbers.flat]
    if name == "axis":
        if not -dimension <= flat[0] < dimension:
            raise ValueError(f"axis is {value}, but the image has {dimension} spatial axes")
        return [layout.reordered(range(dimension))[int(flat[0])]]
    return layout.reordered(flat) if parameter.count is _core.Count.PER_AXIS else flat


def _pixel_type(name: str, value: Any) -> _core.PixelType:
    try:
        spelling = None if value is None else np.dtype(value).name
    except (TypeError, ValueError):
        spelling = name_of(value)
    return _core.PixelType[choice_in(name, spelling, list(_core.PixelType.__members__))]


def _radius_of(shape: tuple[int, ...], given: Any, layout: Layout) -> list[float]:
    """Weights in an array show the window themselves."""
    if len(shape) != layout.grid.dimension or any(length % 2 == 0 for length in shape):
        raise ValueError(
            f"weights must have {layout.grid.dimension} axes of odd length, not the shape {shape}"
        )
    radius = [float(length // 2) for length in reversed(shape)]
    if given is not None and not np.all(np.equal(given, radius)):
        raise ValueError(f"weights has the shape {shape}, which is not that of radius; leave radius out")
    return radius
