"""Writes the type stub of the built package in the given folder, whose filters exist only at run time."""

import importlib
import inspect
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path

HEAD = """\
from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeVar, overload

from numpy.typing import ArrayLike, DTypeLike, NDArray

_Image = TypeVar("_Image")

__version__: str
"""


def declare(name: str, function: Callable[..., object]) -> str:
    rest = str(inspect.signature(function)).removeprefix("(image")
    docstring = textwrap.indent(f'"""{function.__doc__}"""', "    ")
    # The first overload is there because an array's pixel type may change.
    return "".join(
        f"@overload\ndef {name}(image: {kind}{rest} -> {kind}:\n{docstring}\n"
        for kind in ("NDArray[Any]", "_Image")
    )


def main() -> None:
    package = Path(sys.argv[1])
    sys.path.insert(0, str(package.parent))
    voxa = importlib.import_module(package.name)
    imports, filters = [], []
    for name in voxa.__all__:
        member = getattr(voxa, name)
        if member.__module__ == package.name:
            filters.append(declare(name, member))
        else:
            imports.append(f"from {member.__module__} import {name} as {name}")
    parts = [f'"""{voxa.__doc__}"""\n', HEAD, *imports, f"\n__all__ = {voxa.__all__}\n", *filters]
    (package / "__init__.pyi").write_text("\n".join(parts))


if __name__ == "__main__":
    main()
