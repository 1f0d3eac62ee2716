"""Reads the transforms of SimpleITK and of itk, whose methods are nearly the same."""

from typing import Any

import numpy as np

from .. import _containers
from .._attachments import Affine, Field, Move, Spline
from .._layout import Grid


def is_transform(value: object) -> bool:
    return hasattr(value, "TransformPoint")


def dimension_of(transform: Any) -> int:
    is_simple = hasattr(transform, "Downcast")
    return int(transform.GetDimension() if is_simple else transform.GetInputSpaceDimension())


def moves_of(transform: Any) -> list[Move]:
    if hasattr(transform, "Downcast"):
        transform = transform.Downcast()
        name = transform.GetName()
    else:
        import itk

        transform = itk.down_cast(transform)
        name = transform.GetNameOfClass()

    if name == "CompositeTransform":
        last_first = reversed(range(transform.GetNumberOfTransforms()))
        return [move for index in last_first for move in moves_of(transform.GetNthTransform(index))]
    if name == "DisplacementFieldTransform" and "VectorLinearInterpolate" in str(transform):
        field = transform.GetDisplacementField()
        pixels, layout = _containers.unpack(field, None, None)
        return [Field(layout.grid, np.array(pixels, np.float64))]  # A view would not keep `field` alive.
    if name == "BSplineTransform" and (not hasattr(transform, "GetOrder") or transform.GetOrder() == 3):
        return [_spline(transform)]
    if name in ("ScaleTransform", "ScaleLogarithmicTransform"):
        # It scales about its centre, and the last bit of that settles ties between pixels.
        centre = tuple(transform.GetCenter())
        return [Affine(np.diag(tuple(transform.GetScale())), np.array(centre), centre)]
    if transform.IsLinear():
        return [_affine(transform)]
    raise ValueError(
        f"transform is a {name} that is not linear, a linearly interpolated field or a cubic B-spline; "
        "pass its displacement field"
    )


def _affine(transform: Any) -> Affine:
    """Not all of them tell their matrix. So far from the origin the offset is lost, and a column is exact."""
    far, dimension = 2.0**100, dimension_of(transform)
    offset = np.array(transform.TransformPoint([0.0] * dimension), np.float64)
    columns = [
        np.array(transform.TransformPoint(point)) - offset for point in (far * np.eye(dimension)).tolist()
    ]
    return Affine(np.transpose(columns) / far, offset)


def _spline(transform: Any) -> Spline:
    dimension = dimension_of(transform)
    size, origin, spacing, *direction = np.reshape(
        list(transform.GetFixedParameters()), (-1, dimension)
    ).tolist()
    grid = Grid(tuple(map(int, size)), tuple(spacing), tuple(origin), tuple(map(tuple, direction)))
    coefficients = np.array(list(transform.GetParameters()), np.float64).reshape(dimension, *grid.size[::-1])
    return Spline(grid, np.moveaxis(coefficients, 0, -1))
