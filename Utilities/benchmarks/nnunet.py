#!/usr/bin/env python3
"""Times Examples/nnunet_steps.py from file to file, beside the same job with SimpleITK and SciPy.

Each time is that of a whole process. The scan is enlarged to 0.7 mm pixels in slices of 2.5 mm, and the
network is played by 14 classes of its intensity.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import SimpleITK as sitk
from scipy import ndimage

SOURCE = Path(__file__).parents[2]
CLASSES, SPACING = 14, 1.5


def zoomed(pixels: Any, shape: Any, order: int) -> Any:
    """Each slice by itself, and then the nearest slice, as nnU-Net does for thick ones."""
    factors = np.divide(shape, pixels.shape)
    mode = "mirror" if order == 3 else "nearest"
    nearest = ((np.arange(shape[0]) + 0.5) / factors[0]).astype(int)
    slices = {
        z: ndimage.zoom(pixels[z], factors[1:], order=order, mode=mode, grid_mode=True) for z in set(nearest)
    }
    return np.stack([slices[z] for z in nearest])


def body_of(pixels: Any) -> tuple[Any, Any]:
    body = ndimage.binary_fill_holes(pixels != 0)
    return body, ndimage.find_objects(body.view(np.uint8))[0]


def preprocess(scan_path: str, output: str) -> None:
    scan = sitk.ReadImage(scan_path)
    pixels = sitk.GetArrayFromImage(scan).astype(np.float32)
    body, box = body_of(pixels)
    pixels, body = pixels[box], body[box]
    scores = np.where(body, (pixels - pixels[body].mean()) / pixels[body].std(), 0)
    extent = np.array(pixels.shape[::-1]) * scan.GetSpacing()
    size = np.rint(extent / SPACING).astype(int)
    result = sitk.GetImageFromArray(zoomed(scores, size[::-1], 3))
    result.SetSpacing(extent / size)
    result.SetDirection(scan.GetDirection())
    corner = np.array([part.start for part in box[::-1]]) + (extent / size / scan.GetSpacing() - 1) / 2
    result.SetOrigin(scan.TransformContinuousIndexToPhysicalPoint(corner))
    sitk.WriteImage(result, output)


def export(probabilities: str, scan_path: str, output: str) -> None:
    scan, classes = sitk.ReadImage(scan_path), sitk.ReadImage(probabilities)
    first = classes[..., 0]
    ends = [
        first.TransformContinuousIndexToPhysicalPoint(np.multiply(first.GetSize(), end) - 0.5)
        for end in (0, 1)
    ]
    start, stop = (
        np.rint(np.add(scan.TransformPhysicalPointToContinuousIndex(end), 0.5)).astype(int) for end in ends
    )
    shape = (stop - start)[::-1]
    part = np.argmax([zoomed(volume, shape, 1) for volume in sitk.GetArrayViewFromImage(classes)], 0).astype(
        np.uint8
    )
    for label in range(1, CLASSES):
        parts, count = ndimage.label(part == label)
        if count:
            part[(parts != 0) & (parts != np.bincount(parts.ravel())[1:].argmax() + 1)] = 0
    labels = np.zeros(scan.GetSize()[::-1], np.uint8)
    labels[tuple(map(slice, start[::-1], stop[::-1]))] = part
    result = sitk.GetImageFromArray(labels)
    result.CopyInformation(scan)
    sitk.WriteImage(result, output)


def seconds(*command: Any) -> float:
    times = []
    for _ in range(3):
        start = time.perf_counter()
        subprocess.run([sys.executable, *command], check=True)
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def race(source: Path, folder: Path) -> None:
    import voxa

    scan, classes = folder / "scan.nii.gz", folder / "classes.nii"
    image = voxa.read(source)
    head = voxa.keep_largest(voxa.fill_holes(voxa.otsu(voxa.gaussian(image, 3))))
    voxa.write(voxa.resample(voxa.mask(image, head), (0.7, 0.7, 2.5)), scan)
    programs = {"theirs": Path(__file__), "ours": SOURCE / "Examples/nnunet_steps.py"}
    before = [
        seconds(program, "preprocess", scan, folder / f"{name}.nii.gz") for name, program in programs.items()
    ]
    theirs, scores = (voxa.read(folder / f"{name}.nii.gz") for name in programs)
    print(f"The scan has {voxa.read(scan).array.shape} pixels.")
    print(f"The two inputs of the network differ by {np.abs(theirs.array - scores.array).max():.2g} at most.")

    # Not symmetric, or two classes would tie all over the background.
    levels = np.linspace(-2, 2.2, CLASSES, dtype=np.float32).reshape(-1, 1, 1, 1)
    likelihoods = np.exp(-4 * (voxa.gaussian(scores, 2).array - levels) ** 2)
    voxa.write(
        voxa.Image(likelihoods / likelihoods.sum(0), axes=("time", "z", "y", "x"), like=scores), classes
    )
    after = [
        seconds(program, "export", classes, scan, folder / f"{name}.nii.gz")
        for name, program in programs.items()
    ]
    differs = np.not_equal(*(voxa.read(folder / f"{name}.nii.gz").array for name in programs))
    print(f"{differs.sum()} of {differs.size} labels differ.\n")
    print("| Job | SimpleITK and SciPy, s | Voxa, s | Times faster |\n| --- | --: | --: | --: |")
    for title, (peer, ours) in {
        "Preprocess": before,
        "Export": after,
        "Both": np.add(before, after).tolist(),
    }.items():
        print(f"| {title} | {peer:.2f} | {ours:.2f} | {peer / ours:.1f} |")


def main() -> None:
    if sys.argv[1:2] == ["preprocess"]:
        return preprocess(*sys.argv[2:])
    if sys.argv[1:2] == ["export"]:
        return export(*sys.argv[2:])
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scan", type=Path, nargs="?", default=SOURCE / "Data/brain_t1.nrrd")
    with tempfile.TemporaryDirectory() as folder:
        race(parser.parse_args().scan, Path(folder))


if __name__ == "__main__":
    main()
