"""Times the libraries that users would take instead, on voxa_benchmark's workloads.

They do the same work but do not give ITK's numbers, so their results are not checked.
"""

import importlib
import math
import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

Filter = Callable[[Any], object]
Workloads = dict[tuple[str, str], Filter]

DTYPES = {"float": "float32", "short": "int16"}


def turn(arrays: Any, ndimage: Any, order: int) -> Filter:
    """The rotation of Testing/Benchmark/ResamplingFilters.cpp, with the axes in the order z, y, x."""
    numpy = importlib.import_module("numpy")
    matrix = numpy.eye(3)
    for first, second, angle in ((2, 1, 0.3), (1, 0, 0.1), (0, 2, 0.2)):
        plane = numpy.eye(3)
        plane[first, first] = plane[second, second] = math.cos(angle)
        plane[first, second], plane[second, first] = -math.sin(angle), math.sin(angle)
        matrix = matrix @ plane
    on_device = arrays.asarray(matrix)

    def resample(image: Any) -> object:
        centre = (numpy.asarray(image.shape) - 1) / 2
        return ndimage.affine_transform(image, on_device, tuple(centre - matrix @ centre), order=order)

    return resample


def solid_workloads(arrays: Any, ndimage: Any) -> Workloads:
    """For NumPy with scipy.ndimage, or for CuPy with its counterpart."""
    steps = arrays.arange(-5, 6) ** 2
    ball = steps[:, None, None] + steps[:, None] + steps <= 5.5**2
    taps = arrays.asarray([1, 6, 15, 20, 15, 6, 1], "float32") / 64

    def clamped(function: Any, **options: object) -> Filter:
        return partial(function, mode="nearest", **options)

    workloads: Workloads = {}
    for pixel in DTYPES:
        for radius in (1, 2):
            workloads[f"mean_radius_{radius}", pixel] = clamped(ndimage.uniform_filter, size=2 * radius + 1)
            workloads[f"median_radius_{radius}", pixel] = clamped(ndimage.median_filter, size=2 * radius + 1)
        for name, order in (("nearest", 0), ("linear", 1), ("cubic", 3)):
            workloads[f"resample_{name}", pixel] = turn(arrays, ndimage, order)
        for sigma in (2, 8):
            # As many taps as ITK's default error allows.
            gaussian = clamped(ndimage.gaussian_filter, sigma=sigma, truncate=2.6)
            workloads[f"gaussian_variance_{sigma**2}", pixel] = gaussian
    for sigma in (2, 8):
        workloads[f"recursive_smoothing_sigma_{sigma}", "float"] = clamped(
            ndimage.gaussian_filter, sigma=sigma
        )
    for radius in (5, 25, 50):
        workloads[f"dilate_box_{radius}", "short"] = clamped(ndimage.maximum_filter, size=2 * radius + 1)
    return workloads | {
        ("recursive_pass_along_x", "float"): clamped(ndimage.gaussian_filter1d, sigma=2),
        ("recursive_gradient_magnitude", "float"): clamped(ndimage.gaussian_gradient_magnitude, sigma=2),
        ("recursive_laplacian", "float"): clamped(ndimage.gaussian_laplace, sigma=2),
        ("box_mean_radius_2", "float"): clamped(ndimage.uniform_filter, size=5),
        ("laplacian", "float"): clamped(ndimage.laplace),
        ("sobel", "float"): clamped(ndimage.generic_gradient_magnitude, derivative=ndimage.sobel),
        ("operator_of_7_taps", "float"): clamped(ndimage.correlate1d, weights=taps, axis=1),
        ("cast_to_float", "short"): lambda image: image.astype("float32"),
        ("threshold_to_uchar", "short"): lambda image: image >= 1000,
        ("clamp", "float"): lambda image: image.clip(500, 2500),
        ("shift_and_scale", "float"): lambda image: image * 0.3,
        ("dilate_ball_5", "short"): partial(ndimage.grey_dilation, footprint=ball),
        ("dilate_binary_ball_5", "uchar"): partial(ndimage.binary_dilation, structure=ball),
        ("distance_map", "uchar"): lambda blobs: ndimage.distance_transform_edt(
            ~blobs, **({"float64_distances": False} if arrays.__name__ == "cupy" else {})
        ),
    }


def flat_workloads(cv2: Any) -> Workloads:
    clamped = {"borderType": cv2.BORDER_REPLICATE}

    def sobel(image: Any) -> object:
        return cv2.magnitude(*(cv2.Sobel(image, -1, x, 1 - x, **clamped) for x in (0, 1)))

    workloads: dict[str, Filter] = {
        "mean": partial(cv2.blur, ksize=(3, 3), **clamped),
        "gaussian": partial(cv2.GaussianBlur, ksize=(11, 11), sigmaX=2, **clamped),
        "laplacian": partial(cv2.Laplacian, ddepth=-1, **clamped),
        "sobel": sobel,
    }
    return {(name, "float_2d"): work for name, work in workloads.items()}


def make_input(arrays: Any, pixel: str, edge: int) -> Any:
    """Noise, or for uchar the blobs of Testing/Benchmark/MorphologyFilters.cpp."""
    if pixel == "uchar":
        wave = arrays.sin(20 * arrays.arange(edge) / edge)
        return wave[:, None, None] + wave[:, None] + wave > 1.1
    shape = (edge,) * (2 if pixel.endswith("_2d") else 3)
    noise = arrays.random.default_rng(1).random(shape, dtype="float32") * 3000
    return noise.astype(DTYPES[pixel.removesuffix("_2d")])


@dataclass
class Peer:
    name: str
    version: str
    edge: int
    arrays: Any
    workloads: Workloads
    finish: Callable[[], object] | None = None  # Waits for the device, if there is one.

    def milliseconds(self, work: Filter, image: Any) -> float:
        """The median of 15 runs, or of as many as take half a second. A device first compiles."""

        def once() -> float:
            start = time.perf_counter()
            work(image)
            if self.finish is not None:
                self.finish()
            return 1000 * (time.perf_counter() - start)

        if self.finish is not None:
            once()
        times: list[float] = []
        while len(times) < 15 and sum(times) < 500:
            times.append(once())
        return statistics.median(times)


def installed_peers() -> Iterator[Peer]:
    load = importlib.import_module

    def scipy() -> Peer:
        workloads = solid_workloads(load("numpy"), load("scipy.ndimage"))
        return Peer("SciPy", load("scipy").__version__, 128, load("numpy"), workloads)

    def opencv() -> Peer:
        return Peer("OpenCV", load("cv2").__version__, 2048, load("numpy"), flat_workloads(load("cv2")))

    def cupy() -> Peer:
        arrays = load("cupy")
        workloads = solid_workloads(arrays, load("cupyx.scipy.ndimage"))
        return Peer("CuPy", arrays.__version__, 512, arrays, workloads, arrays.cuda.Device().synchronize)

    for make in (cupy, scipy, opencv):
        try:
            yield make()
        except ImportError as error:
            print(f"Passing over {make.__name__}: {error}")


def measure(is_wanted: Callable[[str], bool]) -> Iterator[dict[str, object]]:
    """Cases as Google Benchmark writes them."""
    for peer in installed_peers():
        for (workload, pixel), work in peer.workloads.items():
            name = f"{workload}/{pixel}/{peer.edge}/{peer.name.lower()}"
            if is_wanted(name):
                median = peer.milliseconds(work, make_input(peer.arrays, pixel, peer.edge))
                print(f"{name:60}{median:10.3f} ms", flush=True)
                label = f"{peer.name} {peer.version}"
                yield {"run_name": name, "repetitions": 1, "real_time": median, "label": label}
