#!/usr/bin/env python3
"""Times the label steps: on the GPU beside CuPy, cuCIM and PyTorch, and on the CPU beside cc3d and SciPy.

Set ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS=1 for the CPU's figures on one thread.
"""

import argparse
import resource
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from timing import awaited, milliseconds

import voxa

EDGE = 512
CLASSES, COARSE, FINE = 100, 128, 320
Work = Callable[[], Any]


def smooth(edge: int, seed: int = 1) -> NDArray[Any]:
    """A random field with about 20 hills along each axis."""
    coarse = np.random.default_rng(seed).standard_normal((20,) * 3, np.float32)
    field: NDArray[Any] = voxa.resample(coarse, size=edge, interpolation="cubic", backend="cpu")
    return field


def shapes() -> Iterator[tuple[str, NDArray[Any]]]:
    """But for the blobs, as in Testing/Filters/Shapes.h."""
    z, y, x = np.indices((EDGE,) * 3, np.int16, sparse=True)
    last = EDGE - 1
    ring = np.minimum(np.minimum(x, y), np.minimum(last - x, last - y))
    rows = (y % 2 == 0) | ((x == np.where(y // 2 % 2 == 0, last, 0)) & (y < last))
    links = (x == 0) & (y == np.where(z // 2 % 2 == 0, last - 1, 0))
    yield "blobs", smooth(EDGE) > 1.2
    yield "noise", np.random.default_rng(1).random((EDGE,) * 3, np.float32) < 0.3116
    yield "checkerboard", (x + y + z) % 2 == 0
    yield "spiral", np.broadcast_to((ring % 2 == 0) != ((x == ring) & (y == ring + 1)), (EDGE,) * 3).copy()
    yield "snake", np.where(z % 2 == 0, rows, links)


def parcels() -> NDArray[Any]:
    """500 labels that fill the image."""
    cells = np.random.default_rng(1).permutation(500).reshape(5, 10, 10).astype(np.uint16) + 1
    labels: NDArray[Any] = voxa.resample(cells, size=EDGE, interpolation="label", backend="cpu")
    return labels


def probabilities() -> NDArray[Any]:
    volumes = np.empty((CLASSES, COARSE, COARSE, COARSE), np.float32)
    for number, volume in enumerate(volumes):
        volume[...] = smooth(COARSE, number)
    return volumes


def require(holds: Any, what: str) -> None:
    if not holds:
        raise SystemExit(f"the results of {what} differ")


def report(title: str, peer: str, theirs: float, ours: float) -> None:
    print(f"| {title} | {peer} | {theirs:.4g} | {ours:.3g} | {theirs / ours:.1f} |", flush=True)


def on_gpu() -> None:
    import cupy
    import torch
    from cucim.skimage import morphology
    from cupyx.scipy import ndimage as peer

    def race(
        title: str, name: str, theirs: Work, ours: Work, agree: Callable[[Any, Any], Any], repeats: int = 3
    ) -> None:
        require(agree(cupy.asarray(theirs()).get(), ours()), title)
        report(title, name, milliseconds(awaited(theirs), repeats), milliseconds(ours))
        cupy.get_default_memory_pool().free_all_blocks()

    def first(function: Callable[[Any], Any], image: Any) -> Any:
        return function(image)[0]

    for name, mask in shapes():
        there, here = cupy.asarray(mask), voxa.to_device(mask)
        race(
            f"Components of {name}",
            "CuPy",
            partial(first, peer.label, there),
            partial(voxa.components, here),
            np.array_equal,
        )
        race(
            f"Holes of {name}",
            "CuPy",
            partial(peer.binary_fill_holes, there),
            partial(voxa.fill_holes, here),
            np.array_equal,
            1,
        )

    image = smooth(EDGE, 2)
    blobs = voxa.components(smooth(EDGE) > 1.2)
    for name, labels in (("blobs", blobs * (blobs <= 500)), ("parcels", parcels())):
        means = partial(
            peer.mean, cupy.asarray(image), cupy.asarray(labels), cupy.arange(1, labels.max() + 1)
        )
        table = partial(voxa.label_statistics, voxa.to_device(labels), voxa.to_device(image))
        title = f"Statistics of {labels.max()} {name}"
        race(title, "CuPy's means", means, table, lambda a, b: np.allclose(a, b["mean"], atol=1e-3))

    limit = smooth(256)
    race(
        "Grey reconstruction, 256 cubed",
        "cuCIM",
        partial(morphology.reconstruction, cupy.asarray(limit - 1), cupy.asarray(limit)),
        partial(voxa.reconstruct, voxa.to_device(limit - 1), voxa.to_device(limit), connectivity="full"),
        np.array_equal,
        1,
    )

    volumes = probabilities()
    tensor = torch.as_tensor(volumes[None], device="cuda")
    race(
        "100 classes, 128 to 320 cubed, with argmax",
        "PyTorch",
        lambda: torch.nn.functional.interpolate(tensor, (FINE,) * 3, mode="trilinear")[0].argmax(0),
        partial(voxa.resample, voxa.to_device(volumes, channel_axis=0), size=FINE, reduce="argmax"),
        lambda a, b: np.mean(a != np.asarray(b)) < 1e-4,
    )


def components_on_cpu() -> None:
    import cc3d

    for name, mask in shapes():
        theirs = partial(cc3d.connected_components, mask, connectivity=6, out_dtype=np.uint32)
        ours = partial(voxa.components, mask, backend="cpu")
        require(np.array_equal(theirs(), ours()), name)
        report(f"Components of {name}", "cc3d", milliseconds(theirs, 1), milliseconds(ours, 5))


def argmax_on_cpu() -> None:
    """SciPy is timed on a few classes, since each takes as long as any other."""
    volumes, few = probabilities(), 4

    def class_by_class() -> Any:
        best, chosen = np.full((FINE,) * 3, -np.inf, np.float32), np.zeros((FINE,) * 3, np.uint8)
        for number, volume in enumerate(volumes[:few]):
            values = ndimage.zoom(volume, FINE / COARSE, order=1, mode="nearest", grid_mode=True)
            chosen[values > best] = number
            np.maximum(best, values, out=best)
        return chosen

    ours = partial(voxa.resample, size=FINE, channel_axis=0, reduce="argmax", backend="cpu")
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    time = milliseconds(partial(ours, volumes), 3)
    grown = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1024
    require(np.mean(class_by_class() != ours(volumes[:few])) < 1e-4, "argmax")
    theirs = milliseconds(class_by_class, 1) * CLASSES / few
    report(
        "100 classes, 128 to 320 cubed, with argmax",
        f"SciPy, {CLASSES // few} times {few} classes",
        theirs,
        time,
    )
    print(f"\nIts peak memory is {grown:.0f} MiB above its input; its output has {FINE**3 / 2**20:.0f} MiB.")


def main() -> None:
    parts = {"gpu": on_gpu, "components": components_on_cpu, "argmax": argmax_on_cpu}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts, help="the last two are on the CPU")
    part = parts[parser.parse_args().part]
    print("| Work | Peer | Peer, ms | Voxa, ms | Times faster |\n| --- | --- | --: | --: | --: |")
    part()
    print(f"\n{voxa.last_run()}")


if __name__ == "__main__":
    main()
