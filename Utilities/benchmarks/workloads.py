"""voxa_benchmark's inputs and workloads, as a user of SciPy, CuPy or OpenCV would write them."""

import importlib
import math
from collections.abc import Callable
from functools import partial
from typing import Any

Filter = Callable[[Any], object]
Workloads = dict[str, Filter]

DTYPES = {"float": "float32", "short": "int16", "uchar": "uint8"}
TAPS = [1 / 64, 6 / 64, 15 / 64, 20 / 64, 15 / 64, 6 / 64, 1 / 64]


def takes_blobs(workload: str) -> bool:
    return "binary" in workload or workload == "distance_map"


def make_input(arrays: Any, shape: tuple[int, ...], pixel: str, is_blobs: bool) -> Any:
    """The patterns of Testing/Benchmark/Inputs.cpp."""
    if is_blobs:
        axes = arrays.ogrid[tuple(map(slice, shape))]
        values = sum(arrays.sin(20 * axis / shape[-1]) for axis in axes) > 1.1
    else:
        values = arrays.random.default_rng(1).random(shape, dtype="float32") * 3000
    return values.astype(DTYPES[pixel])


def ball(arrays: Any, dimension: int, radius: int) -> Any:
    axes = arrays.ogrid[(slice(-radius, radius + 1),) * dimension]
    return sum(axis**2 for axis in axes) <= (radius + 0.5) ** 2


def turn(shape: tuple[int, ...]) -> tuple[Any, Any]:
    """The matrix and offset of Testing/Benchmark/ResamplingFilters.cpp's rotation, with x last."""
    numpy = importlib.import_module("numpy")
    matrix = numpy.eye(len(shape))
    for first, second, angle in [(1, 0, 0.3)] if len(shape) == 2 else [(2, 1, 0.3), (1, 0, 0.1), (0, 2, 0.2)]:
        plane = numpy.eye(len(shape))
        plane[first, first] = plane[second, second] = math.cos(angle)
        plane[first, second], plane[second, first] = -math.sin(angle), math.sin(angle)
        matrix = matrix @ plane
    centre = (numpy.asarray(shape) - 1) / 2
    return matrix, centre - matrix @ centre


def swirled_places(arrays: Any, shape: tuple[int, ...]) -> Any:
    """Where the warp reads each pixel from, with x last."""
    places = arrays.indices(shape, dtype="float32")
    z, y, x = places if len(shape) == 3 else (0 * places[0], *places)
    return places + 3 * arrays.sin(arrays.stack([x, z, y][-len(shape) :]) / 40)


def ndimage_workloads(arrays: Any, ndimage: Any, shape: tuple[int, ...]) -> Workloads:
    """For NumPy with scipy.ndimage, or for CuPy with its counterpart."""

    def clamped(function: Any, **options: object) -> Filter:
        return partial(function, mode="nearest", **options)

    def gradient(image: Any) -> Any:
        return arrays.gradient(image.astype("float32", copy=False))

    def derivatives(orders: list[Any]) -> Filter:
        smooth = partial(ndimage.gaussian_filter, sigma=2, mode="nearest", output="float32")
        return lambda image: [smooth(image, order=order) for order in orders]

    axes = range(len(shape))
    small_ball, large_ball = (ball(arrays, len(shape), radius) for radius in (2, 5))
    matrix, offset = turn(shape)
    resample = partial(ndimage.affine_transform, matrix=arrays.asarray(matrix), offset=tuple(offset))
    in_float = {"float64_distances": False} if arrays.__name__ == "cupy" else {}
    return {
        **{f"mean_radius_{r}": clamped(ndimage.uniform_filter, size=2 * r + 1) for r in (1, 2)},
        "box_mean_radius_2": clamped(ndimage.uniform_filter, size=5),
        # As many taps as ITK's default error allows.
        **{
            f"gaussian_variance_{s**2}": clamped(ndimage.gaussian_filter, sigma=s, truncate=2.6)
            for s in (2, 8)
        },
        "gradient_magnitude": lambda image: arrays.sqrt(sum(part * part for part in gradient(image))),
        "gradient": gradient,
        "recursive_pass_along_x": clamped(ndimage.gaussian_filter1d, sigma=2),
        **{f"recursive_smoothing_sigma_{s}": clamped(ndimage.gaussian_filter, sigma=s) for s in (2, 8)},
        "recursive_gradient_magnitude": clamped(
            ndimage.gaussian_gradient_magnitude, sigma=2, output="float32"
        ),
        "recursive_laplacian": clamped(ndimage.gaussian_laplace, sigma=2, output="float32"),
        "recursive_gradient": derivatives([[int(k == i) for k in axes] for i in axes]),
        "recursive_hessian": derivatives(
            [[(k == i) + (k == j) for k in axes] for i in axes for j in axes[i:]]
        ),
        "laplacian": clamped(ndimage.laplace),
        "sobel": clamped(ndimage.generic_gradient_magnitude, derivative=ndimage.sobel, output="float32"),
        "operator_of_7_taps": clamped(ndimage.correlate1d, weights=arrays.asarray(TAPS, "float32"), axis=-2),
        "cast": lambda image: image.astype("float32" if image.dtype == "int16" else "int16"),
        "threshold_to_uchar": lambda image: image >= 1000,
        "clamp": lambda image: image.clip(500, 2500),
        "shift_and_scale": lambda image: (image * 0.3).astype(image.dtype, copy=False),
        **{f"median_radius_{r}": clamped(ndimage.median_filter, size=2 * r + 1) for r in (1, 2)},
        "dilate_ball_5": partial(ndimage.grey_dilation, footprint=large_ball),
        **{f"dilate_box_{r}": clamped(ndimage.maximum_filter, size=2 * r + 1) for r in (5, 25)},
        "erode_ball_2": partial(ndimage.grey_erosion, footprint=small_ball),
        "open_ball_2": partial(ndimage.grey_opening, footprint=small_ball),
        "close_ball_2": partial(ndimage.grey_closing, footprint=small_ball),
        "dilate_binary_ball_5": partial(ndimage.binary_dilation, structure=large_ball),
        "erode_binary_ball_2": partial(ndimage.binary_erosion, structure=small_ball),
        "distance_map": lambda blobs: ndimage.distance_transform_edt(blobs == 0, **in_float),
        "resample_nearest": partial(resample, order=0),
        "resample_linear": partial(resample, order=1),
        "resample_cubic": partial(resample, order=3),
        "warp": partial(ndimage.map_coordinates, coordinates=swirled_places(arrays, shape), order=1),
    }


def opencv_workloads(numpy: Any, cv2: Any, shape: tuple[int, ...]) -> Workloads:
    def clamped(function: Any, **options: object) -> Filter:
        return partial(function, borderType=cv2.BORDER_REPLICATE, **options)

    def gradient(image: Any, size: int) -> list[Any]:
        return [clamped(cv2.Sobel, ddepth=cv2.CV_32F, dx=x, dy=1 - x, ksize=size)(image) for x in (1, 0)]

    def morphology(operation: int, kernel: Any) -> Filter:
        return partial(cv2.morphologyEx, op=operation, kernel=kernel.astype("uint8"))

    def resample(interpolation: int) -> Filter:
        matrix, offset = turn(shape)
        mapping = numpy.column_stack([matrix[::-1, ::-1], offset[::-1]])
        return partial(cv2.warpAffine, M=mapping, dsize=shape, flags=interpolation | cv2.WARP_INVERSE_MAP)

    rows, columns = swirled_places(numpy, shape)
    return {
        **{f"mean_radius_{r}": clamped(cv2.blur, ksize=(2 * r + 1,) * 2) for r in (1, 2)},
        "box_mean_radius_2": clamped(cv2.blur, ksize=(5, 5)),
        "gaussian_variance_4": clamped(cv2.GaussianBlur, ksize=(11, 11), sigmaX=2),
        "gaussian_variance_64": clamped(cv2.GaussianBlur, ksize=(43, 43), sigmaX=8),
        "gradient_magnitude": lambda image: cv2.magnitude(*gradient(image, 1)),
        "gradient": partial(gradient, size=1),
        **{
            f"recursive_smoothing_sigma_{s}": clamped(cv2.GaussianBlur, ksize=(0, 0), sigmaX=s)
            for s in (2, 8)
        },
        "laplacian": clamped(cv2.Laplacian, ddepth=-1),
        "sobel": lambda image: cv2.magnitude(*gradient(image, 3)),
        "operator_of_7_taps": clamped(
            cv2.filter2D, ddepth=-1, kernel=numpy.asarray(TAPS, "float32")[:, None]
        ),
        "threshold_to_uchar": lambda image: cv2.inRange(image, 1000, 32767),
        **{f"median_radius_{r}": partial(cv2.medianBlur, ksize=2 * r + 1) for r in (1, 2)},
        "bilateral_sigma_1": lambda image: cv2.bilateralFilter(
            image.astype("float32", copy=False), 7, 300, 1
        ),
        "dilate_ball_5": morphology(cv2.MORPH_DILATE, ball(numpy, 2, 5)),
        **{f"dilate_box_{r}": morphology(cv2.MORPH_DILATE, numpy.ones((2 * r + 1,) * 2)) for r in (5, 25)},
        "erode_ball_2": morphology(cv2.MORPH_ERODE, ball(numpy, 2, 2)),
        "open_ball_2": morphology(cv2.MORPH_OPEN, ball(numpy, 2, 2)),
        "close_ball_2": morphology(cv2.MORPH_CLOSE, ball(numpy, 2, 2)),
        "dilate_binary_ball_5": morphology(cv2.MORPH_DILATE, ball(numpy, 2, 5)),
        "erode_binary_ball_2": morphology(cv2.MORPH_ERODE, ball(numpy, 2, 2)),
        "distance_map": lambda blobs: cv2.distanceTransform(
            (blobs == 0).view("uint8"), cv2.DIST_L2, cv2.DIST_MASK_PRECISE
        ),
        "resample_nearest": resample(cv2.INTER_NEAREST),
        "resample_linear": resample(cv2.INTER_LINEAR),
        "warp": partial(cv2.remap, map1=columns, map2=rows, interpolation=cv2.INTER_LINEAR),
    }


def voxa_workloads(voxa: Any, shape: tuple[int, ...]) -> dict[str, Callable[..., object]]:
    """Those that OpenCV has too."""
    numpy = importlib.import_module("numpy")
    resample = partial(voxa.resample, transform=numpy.column_stack(turn(shape)))
    field = numpy.moveaxis(swirled_places(numpy, shape) - numpy.indices(shape, "float32"), 0, -1).copy()
    return {
        **{f"mean_radius_{r}": partial(voxa.mean, radius=r) for r in (1, 2)},
        "box_mean_radius_2": partial(voxa.box_mean, radius=2),
        **{f"gaussian_variance_{s**2}": partial(voxa.gaussian, sigma=s) for s in (2, 8)},
        **{name: getattr(voxa, name) for name in ("gradient_magnitude", "gradient", "laplacian", "sobel")},
        **{f"recursive_smoothing_sigma_{s}": partial(voxa.recursive_gaussian, sigma=s) for s in (2, 8)},
        "operator_of_7_taps": partial(voxa.correlate, weights=tuple(TAPS), radius=(3, 0)),
        "threshold_to_uchar": partial(voxa.threshold, lower=1000),
        **{f"median_radius_{r}": partial(voxa.median, radius=r) for r in (1, 2)},
        "bilateral_sigma_1": partial(voxa.bilateral, domain_sigma=1, range_sigma=300),
        "dilate_ball_5": partial(voxa.dilate, radius=5),
        **{f"dilate_box_{r}": partial(voxa.dilate, radius=r, shape="box") for r in (5, 25)},
        "erode_ball_2": partial(voxa.erode, radius=2),
        "open_ball_2": partial(voxa.opening, radius=2),
        "close_ball_2": partial(voxa.closing, radius=2),
        "dilate_binary_ball_5": partial(voxa.binary_dilate, radius=5),
        "erode_binary_ball_2": partial(voxa.binary_erode, radius=2),
        "distance_map": voxa.distance_map,
        **{f"resample_{way}": partial(resample, interpolation=way) for way in ("nearest", "linear")},
        "warp": partial(voxa.warp, field=field),
    }
