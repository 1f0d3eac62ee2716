"""The sweep's cases as a user of CuPy and cuCIM would write them. They do not give ITK's numbers."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import cupy
from cucim.skimage import filters
from cupyx.scipy import ndimage
from sweep_cases import Case

Way = Callable[[Any], object]
_MORPHOLOGY = {"dilate": "dilation", "erode": "erosion", "opening": "opening", "closing": "closing"}
_LARGEST_MASK_FOOTPRINT = 3000  # Beyond this a distance transform is sure to be faster.


def ways(case: Case) -> list[Way]:
    """Where there are several, the fastest counts."""
    if case.step.removeprefix("binary_") in _MORPHOLOGY:
        return _morphology(case)
    if "sigma" in case.arguments:
        return [_gaussian(case)]
    return [_of_mask(case) if case.takes_mask else _other(case)]


def _footprint(radius: tuple[int, ...], shape: str) -> Any:
    axes = cupy.ogrid[tuple(slice(-reach, reach + 1) for reach in radius)]
    if shape == "cross":
        return sum((axis != 0).astype(int) for axis in axes) <= 1
    squares = sum((axis / (reach + 0.5)) ** 2 for axis, reach in zip(axes, radius, strict=True))
    return squares <= (1 if shape == "ball" else math.inf)


def _morphology(case: Case) -> list[Way]:
    radius, shape = case.arguments["radius"], case.arguments["shape"]
    name, footprint = _MORPHOLOGY[case.step.removeprefix("binary_")], _footprint(radius, shape)
    grey = getattr(ndimage, f"grey_{name}")
    found: list[Way] = []
    if shape == "box":
        found.append(partial(grey, size=footprint.shape))
    elif not case.takes_mask:
        found.append(partial(grey, footprint=footprint))
    if case.takes_mask and (shape == "cross" or footprint.size <= _LARGEST_MASK_FOOTPRINT):
        found.append(partial(getattr(ndimage, f"binary_{name}"), structure=footprint))
    if case.takes_mask and shape == "ball":
        distance = _distance(tuple(1 / (reach + 0.5) for reach in radius))

        def dilate(mask: Any) -> Any:
            return distance(mask == 0) <= 1

        def erode(mask: Any) -> Any:
            return distance(mask) > 1

        both: dict[str, Way] = {"opening": lambda m: dilate(erode(m)), "closing": lambda m: erode(dilate(m))}
        found.append({"dilation": dilate, "erosion": erode, **both}[name])
    return found


def _distance(spacing: tuple[float, ...]) -> Callable[[Any], Any]:
    return partial(ndimage.distance_transform_edt, sampling=spacing, float64_distances=False)


def _gaussian(case: Case) -> Way:
    axes, given = range(len(case.shape)), case.arguments["sigma"]
    sigma = [(given[k] if isinstance(given, tuple) else given) / case.spacing[k] for k in axes]
    real = {"sigma": sigma, "mode": "nearest", "output": "float32"}

    def derivatives(orders: list[list[int]]) -> Way:
        return lambda image: [ndimage.gaussian_filter(image, order=order, **real) for order in orders]

    axis = case.arguments.get("axis", 0)
    found: dict[str, Way] = {
        # As many taps as ITK's default error allows.
        "gaussian": partial(ndimage.gaussian_filter, sigma=sigma, mode="nearest", truncate=2.6),
        "recursive_gaussian": partial(ndimage.gaussian_filter, sigma=sigma, mode="nearest"),
        "gaussian_derivative": partial(
            ndimage.gaussian_filter1d, **real | {"sigma": sigma[axis]}, axis=axis, order=1
        ),
        "gaussian_gradient_magnitude": partial(ndimage.gaussian_gradient_magnitude, **real),
        "gaussian_laplacian": partial(ndimage.gaussian_laplace, **real),
        "gaussian_gradient": derivatives([[int(k == i) for k in axes] for i in axes]),
        "hessian": derivatives([[(k == i) + (k == j) for k in axes] for i in axes for j in axes[i:]]),
    }
    return found[case.step]


def _of_mask(case: Case) -> Way:
    dimension = len(case.shape)
    is_full = case.arguments.get("connectivity") == "full"
    structure = ndimage.generate_binary_structure(dimension, dimension if is_full else 1)

    def keep_largest(mask: Any) -> Any:
        labels, _ = ndimage.label(mask, structure)
        return labels == cupy.bincount(labels.ravel())[1:].argmax() + 1

    found: dict[str, Way] = {
        "components": partial(ndimage.label, structure=structure),
        "keep_largest": keep_largest,
        "fill_holes": partial(ndimage.binary_fill_holes, structure=structure),
        "distance_map": lambda mask: _distance(case.spacing)(mask == 0),
    }
    return found[case.step]


def _other(case: Case) -> Way:
    given = case.arguments
    size = [2 * reach + 1 for reach in given.get("radius", ())]

    def real(image: Any) -> Any:
        return image if image.dtype.kind == "f" else image.astype("float32")

    def gradient(image: Any) -> Any:
        return cupy.gradient(real(image), *case.spacing)

    def resample(image: Any) -> Any:
        factors = [old / new for old, new in zip(case.spacing, given["new_spacing"], strict=True)]
        order = {"nearest": 0, "linear": 1, "cubic": 3}[given["interpolation"]]
        return ndimage.zoom(image, factors, order=order, mode="mirror")

    def normalize(image: Any) -> Any:
        return (image - image.mean()) / image.std()

    def rescale(image: Any) -> Any:
        least = image.min()
        return (image - least) / (image.max() - least)

    found: dict[str, Way] = {
        "mean": partial(ndimage.uniform_filter, size=size, mode="nearest"),
        "median": partial(ndimage.median_filter, size=size, mode="nearest"),
        "gradient": gradient,
        "gradient_magnitude": lambda image: cupy.sqrt(sum(part * part for part in gradient(image))),
        "laplacian": partial(ndimage.laplace, mode="nearest", output="float32"),
        "sobel": partial(
            ndimage.generic_gradient_magnitude, derivative=ndimage.sobel, mode="nearest", output="float32"
        ),
        "resample": resample,
        "threshold": lambda image: (image >= given["lower"]) & (image <= given["upper"]),
        "clamp": lambda image: image.clip(given["lower"], given["upper"]),
        "normalize": lambda image: normalize(real(image)),
        "rescale": lambda image: rescale(real(image)),
        "otsu": lambda image: image > filters.threshold_otsu(image),
        "vesselness": lambda image: filters.frangi(
            real(image), [sigma / min(case.spacing) for sigma in given["sigmas"]], black_ridges=False
        ),
    }
    return found[case.step]
