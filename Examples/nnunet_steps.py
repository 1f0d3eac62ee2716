#!/usr/bin/env python3
"""The steps before and after an nnU-Net, each with one upload and one download.

    nnunet_steps.py preprocess scan.nii.gz input.nii.gz --spacing 1.5
    nnunet_steps.py export probabilities.nii scan.nii.gz labels.nii.gz

The probabilities have a volume for each class, and the geometry of the network's input.
"""

import argparse
from typing import Any

import numpy as np

import voxa


def interpolation(finest: str, spacing: Any) -> list[str]:
    """Thick slices are not blended."""
    return ["nearest" if length > 3 * min(spacing) else finest for length in spacing]


def preprocess(scan: Any, spacing: float) -> Any:
    """Crops to the pixels that are not 0, takes z-scores among those, and resamples."""
    image = voxa.to_device(scan)
    body = voxa.fill_holes(image != 0)
    boxes = voxa.label_statistics(body)["box"]
    if not len(boxes):
        raise SystemExit("the scan is all 0")
    start, end = np.split(boxes[0], 2)
    image, body = (voxa.crop(each, start=start, size=end - start) for each in (image, body))
    image = voxa.mask(voxa.normalize(image, mask=body), body)
    size = np.maximum(np.rint((end - start) * np.array(scan.spacing) / spacing), 1).astype(int)
    return voxa.resample(image, size=size, interpolation=interpolation("cubic", scan.spacing)).to_host()


def export(probabilities: Any, scan: Any) -> Any:
    """The likeliest class at each of the scan's pixels, and of each class only the largest part."""
    labels = voxa.resample(
        voxa.to_device(probabilities),
        like=scan,
        interpolation=interpolation("linear", scan.spacing),
        reduce="argmax",
    )
    return voxa.keep_largest(labels, per_label=True).to_host()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    before, after = commands.add_parser("preprocess"), commands.add_parser("export")
    after.add_argument("probabilities")
    for command in (before, after):
        command.add_argument("scan")
        command.add_argument("output")
    before.add_argument("--spacing", type=float, default=1.5, help="the network's")
    arguments = parser.parse_args()

    scan = voxa.read(arguments.scan)
    if arguments.command == "preprocess":
        voxa.write(preprocess(scan, arguments.spacing), arguments.output)
    else:
        voxa.write(export(voxa.read(arguments.probabilities), scan), arguments.output)


if __name__ == "__main__":
    main()
