"""Draws the sweep's cases: steps, types, shapes, spacings and parameters such as users pass."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

# The shapes and spacings of common scans, as z, y, x. None has fewer pixels than 128 cubed.
SCANS: list[tuple[tuple[int, ...], tuple[float, ...]]] = [
    ((128, 128, 128), (1.5, 1.5, 1.5)),  # A patch for a network.
    ((182, 218, 182), (1.0, 1.0, 1.0)),  # MNI152.
    ((155, 240, 240), (1.0, 1.0, 1.0)),  # BraTS.
    ((176, 256, 256), (1.0, 0.98, 0.98)),  # T1.
    ((256, 256, 256), (1.0, 1.0, 1.0)),  # FreeSurfer.
    ((24, 384, 384), (3.0, 0.5, 0.5)),  # Prostate T2.
    ((512, 512, 36), (0.45, 0.45, 5.0)),  # A head CT, slices last.
    ((90, 512, 512), (5.0, 0.78, 0.78)),  # Abdominal CT.
    ((301, 512, 512), (1.25, 0.7, 0.7)),  # Chest CT.
    ((263, 200, 200), (3.27, 4.07, 4.07)),  # PET.
    ((61, 1024, 1024), (1.0, 0.26, 0.26)),  # A confocal stack.
    ((3328, 2560), (0.07, 0.07)),  # A mammogram.
]
GREY_TYPES = ["float32"] * 4 + ["int16"] * 3 + ["uint16", "uint8", "float64"]
MASK_TYPES = ["uint8", "uint8", "bool", "int16", "float32"]
_PER_AXIS = ("radius", "sigma", "new_spacing")


@dataclass(frozen=True)
class Case:
    step: str
    dtype: str
    shape: tuple[int, ...]
    spacing: tuple[float, ...]
    arguments: dict[str, Any]

    @property
    def takes_mask(self) -> bool:
        return self.step in _MASK_STEPS

    def __str__(self) -> str:
        arguments = ", ".join(f"{name}={value}" for name, value in self.arguments.items())
        return f"{self.step}({arguments}) of {' x '.join(map(str, self.shape))} {self.dtype}"

    def permuted(self) -> "Case":
        """The same work, with the first axis last."""

        def turned(values: Any) -> Any:
            return (*values[1:], values[0]) if isinstance(values, tuple) else values

        arguments = {name: turned(v) if name in _PER_AXIS else v for name, v in self.arguments.items()}
        if "axis" in arguments:
            arguments["axis"] = (arguments["axis"] - 1) % len(self.shape)
        return replace(self, shape=turned(self.shape), spacing=turned(self.spacing), arguments=arguments)

    def larger(self) -> "Case | None":
        """With each radius one larger, if it has any."""
        if "radius" not in self.arguments:
            return None
        radius = tuple(reach + 1 for reach in self.arguments["radius"])
        return replace(self, arguments=self.arguments | {"radius": radius})

    @property
    def window(self) -> int:
        return int(math.prod(2 * reach + 1 for reach in self.arguments["radius"]))


class _Draw(random.Random):
    """Arguments for a scan of this spacing."""

    spacing: tuple[float, ...]

    def radius(self, *reaches: int) -> tuple[int, ...]:
        """Equal, or equal in millimetres, or within slices, or along one axis, or any."""
        reach, axes = self.choice(reaches), range(len(self.spacing))
        axis = self.choice(axes)
        return self.choice(
            [
                tuple(reach for _ in axes),
                tuple(round(reach * min(self.spacing) / step) for step in self.spacing),
                tuple(0 if k == self.spacing.index(max(self.spacing)) else reach for k in axes),
                tuple(reach * (k == axis) for k in axes),
                tuple(reach if k == axis else self.randint(0, reach) for k in axes),
            ]
        )

    def sigma(self) -> float:
        return round(self.choice([0.5, 1, 1, 1.5, 2, 2, 3, 5]) * min(self.spacing), 3)

    def smoothing(self) -> dict[str, Any]:
        is_equal = self.random() < 0.6
        return {"sigma": self.sigma() if is_equal else tuple(self.sigma() for _ in self.spacing)}

    def element(self, *reaches: int) -> dict[str, Any]:
        return {"radius": self.radius(*reaches), "shape": self.choice(["ball"] * 3 + ["box", "box", "cross"])}

    def connectivity(self) -> dict[str, Any]:
        return {"connectivity": self.choice(["faces", "full"])}

    def new_grid(self) -> dict[str, Any]:
        typical = math.prod(self.spacing) ** (1 / len(self.spacing))
        step = round(typical * self.choice([0.8, 1, 1.5, 2]), 2)
        interpolation = self.choice(["linear", "linear", "nearest", "cubic"])
        return {"new_spacing": (step,) * len(self.spacing), "interpolation": interpolation}


_Steps = dict[str, Callable[[_Draw], dict[str, Any]]]


def _each(names: str, arguments: Callable[[_Draw], dict[str, Any]]) -> _Steps:
    return dict.fromkeys(names.split(), arguments)


_MASK_STEPS: _Steps = {
    **_each(
        "binary_dilate binary_erode binary_opening binary_closing",
        lambda draw: draw.element(1, 1, 2, 3, 5, 8, 10, 15),
    ),
    **_each("components keep_largest fill_holes", _Draw.connectivity),
    "distance_map": lambda _: {},
}
_STEPS: _Steps = {
    **_MASK_STEPS,
    **_each("gaussian recursive_gaussian", _Draw.smoothing),
    **_each(
        "gaussian_gradient gaussian_gradient_magnitude gaussian_laplacian hessian",
        lambda draw: {"sigma": draw.sigma()},
    ),
    **_each("dilate erode opening closing", lambda draw: draw.element(1, 1, 2, 3, 5, 7, 10)),
    **_each("gradient gradient_magnitude laplacian sobel normalize rescale otsu", lambda _: {}),
    "gaussian_derivative": lambda draw: {"sigma": draw.sigma(), "axis": draw.randrange(len(draw.spacing))},
    "mean": lambda draw: {"radius": draw.radius(1, 1, 2, 3, 5, 10)},
    "median": lambda draw: {"radius": draw.radius(1, 1, 1, 2, 2, 3)},
    "resample": _Draw.new_grid,
    "threshold": lambda _: {"lower": 50, "upper": 200},
    "clamp": lambda _: {"lower": 50, "upper": 200},
    "vesselness": lambda draw: {"sigmas": [round(k * min(draw.spacing), 3) for k in (1, 2, 3)]},
}
_COMMONEST = ["gaussian", "median", "mean", "resample", "binary_dilate"]


def draw_cases(count: int, seed: int) -> list[Case]:
    """The steps take turns, and the commonest have three each."""
    draw, steps = _Draw(seed), [*_STEPS, *_COMMONEST * 2]
    cases = []
    for number in range(count):
        step = steps[number % len(steps)]
        shape, draw.spacing = draw.choice(SCANS)
        dtype = draw.choice(MASK_TYPES if step in _MASK_STEPS else GREY_TYPES)
        cases.append(Case(step, dtype, shape, draw.spacing, _STEPS[step](draw)))
    return cases


def make_image(arrays: Any, case: Case) -> Any:
    """Noise, or for a mask a few hundred smooth blobs. `arrays` is NumPy or CuPy."""
    if not case.takes_mask:
        return (arrays.random.default_rng(1).random(case.shape, dtype="float32") * 255).astype(case.dtype)
    axes = arrays.ogrid[tuple(map(slice, case.shape))]
    waves = (
        arrays.sin(axis * (step / min(case.spacing) / 9))
        for axis, step in zip(axes, case.spacing, strict=True)
    )
    return (sum(wave.astype("float32") for wave in waves) > 1.1).astype(case.dtype)
