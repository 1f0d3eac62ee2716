"""The operators of DeviceImage. Each is one call of calc()."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from ._checks import is_number

if TYPE_CHECKING:
    from ._device_image import DeviceImage

_Operator = Callable[[Any, Any], "DeviceImage"]


def _calc(image: Any, expression: str, other: Any = None) -> Any:
    """The other operand is `y`."""
    from ._filters import FUNCTIONS

    if is_number(other):
        return FUNCTIONS["calc"](image, expression.replace("y", f"({float(other)!r})"))
    if "y" in expression and not isinstance(other, Operators | np.ndarray):
        return NotImplemented
    return FUNCTIONS["calc"](image, expression, images=None if other is None else {"y": other})


def _condition(image: Any, expression: str, other: Any = None) -> Any:
    result = _calc(image, expression, other)
    return result if result is NotImplemented else result._as_boolean()


def _arithmetic(expression: str) -> _Operator:
    return lambda self, other: _calc(self, expression, other)


def _comparison(expression: str) -> _Operator:
    return lambda self, other: _condition(self, expression, other)


def _require_booleans(*operands: Any) -> None:
    for operand in operands:
        if not isinstance(operand, bool) and getattr(operand, "dtype", None) != np.dtype(bool):
            raise TypeError("&, |, ^ and ~ take the results of comparisons, such as mask != 0")


def _logic(expression: str) -> _Operator:
    def operator(self: Any, other: Any) -> Any:
        _require_booleans(self, other)
        return _condition(self, expression, other)

    return operator


class Operators:
    """Arithmetic gives real pixels, and comparisons give Boolean ones."""

    __array_priority__ = 100  # NumPy's operators leave the work to these.

    __add__, __radd__ = _arithmetic("x + y"), _arithmetic("y + x")
    __sub__, __rsub__ = _arithmetic("x - y"), _arithmetic("y - x")
    __mul__, __rmul__ = _arithmetic("x * y"), _arithmetic("y * x")
    __truediv__, __rtruediv__ = _arithmetic("x / y"), _arithmetic("y / x")
    __floordiv__, __rfloordiv__ = _arithmetic("x // y"), _arithmetic("y // x")
    __mod__, __rmod__ = _arithmetic("x % y"), _arithmetic("y % x")
    __pow__, __rpow__ = _arithmetic("x ** y"), _arithmetic("y ** x")
    __lt__, __le__ = _comparison("x < y"), _comparison("x <= y")
    __gt__, __ge__ = _comparison("x > y"), _comparison("x >= y")
    __eq__, __ne__ = _comparison("x == y"), _comparison("x != y")  # type: ignore[assignment]
    __and__ = __rand__ = _logic("x & y")
    __or__ = __ror__ = _logic("x | y")
    __xor__ = __rxor__ = _logic("x != y")
    __hash__ = object.__hash__

    def __neg__(self) -> Any:
        return _calc(self, "-x")

    def __abs__(self) -> Any:
        return _calc(self, "abs(x)")

    def __invert__(self) -> Any:
        _require_booleans(self)
        return _condition(self, "not x")

    def __bool__(self) -> bool:
        raise ValueError(
            "a DeviceImage has no one truth value; test voxa.statistics(image).max, or 'is None'"
        )
