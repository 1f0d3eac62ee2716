#!/usr/bin/env python3
"""Times reading and writing files: from Python beside nibabel, and from the command as the slices grow.

The image is an enlarged copy of the bundled brain, with noise, as 512 x 512 slices of 16-bit pixels.
"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

import nibabel
import numpy as np
import pydicom
import tifffile
from command import BRAIN, measure
from timing import milliseconds

import voxa

SLICES = 300
INPUTS = ("in.nii.gz", "in.nrrd", "in.mha", "in.tif", "dicom")


def make_image(slices: int) -> voxa.Image:
    brain = voxa.resample(voxa.cast(voxa.read(BRAIN), "float32"), size=(512, 512, slices))
    noise = np.random.default_rng(1).standard_normal(brain.array.shape, np.float32)
    return voxa.Image((8 * brain.array + 20 * noise).astype(np.int16), spacing=(0.5, 0.5, 0.7), unit="mm")


def write_series(image: voxa.Image, folder: Path) -> None:
    folder.mkdir()
    data = pydicom.Dataset()
    data.SOPClassUID, data.SeriesInstanceUID, data.Modality = pydicom.uid.CTImageStorage, "2.25.1", "CT"
    data.PixelSpacing, data.ImageOrientationPatient = [0.5, 0.5], [1, 0, 0, 0, 1, 0]
    for index, pixels in enumerate(image.array):
        data.set_pixel_data(pixels, "MONOCHROME2", 16)
        data.InstanceNumber, data.ImagePositionPatient = index + 1, [0, 0, round(0.7 * index, 1)]
        data.save_as(folder / f"{index}.dcm", enforce_file_format=True)


def write_inputs(image: voxa.Image, folder: Path) -> None:
    folder.mkdir()
    nibabel.Nifti1Image(image.array.T, np.diag([0.5, 0.5, 0.7, 1])).to_filename(folder / "in.nii.gz")
    voxa.write(image, folder / "in.nrrd")
    voxa.write(image, folder / "in.mha")
    tifffile.imwrite(folder / "in.tif", image.array)
    write_series(image, folder / "dicom")


def beside_nibabel(folder: Path) -> None:
    given, ours, theirs = (folder / f"{name}.nii.gz" for name in ("in", "ours", "theirs"))

    def load(path: Path) -> nibabel.Nifti1Image:
        stored = nibabel.Nifti1Image.from_filename(path)
        return nibabel.Nifti1Image(np.asanyarray(stored.dataobj), stored.affine)

    image, loaded = voxa.read(given), load(given)
    rows = {
        "Read": (milliseconds(lambda: load(given), 3), milliseconds(lambda: voxa.read(given), 3)),
        "Write": (
            milliseconds(lambda: loaded.to_filename(theirs), 3),
            milliseconds(lambda: voxa.write(image, ours), 3),
        ),
    }
    rows["Both"] = (rows["Read"][0] + rows["Write"][0], rows["Read"][1] + rows["Write"][1])
    if not np.array_equal(load(ours).dataobj, loaded.dataobj):
        sys.exit("The pixels that Voxa wrote are not those that nibabel read.")
    print(f"| `.nii.gz` | nibabel {nibabel.__version__}, s | Voxa, s | Share |\n| --- | --: | --: | --: |")
    for name, (reference, own) in rows.items():
        print(f"| {name} | {reference / 1000:.2f} | {own / 1000:.2f} | {own / reference:.2f} |")
    print(f"\nThe files have {theirs.stat().st_size >> 20} MiB and {ours.stat().st_size >> 20} MiB.\n")


def convert(program: str, given: Path) -> tuple[float, float]:
    """To the same format, or from DICOM to NRRD."""
    output = given.with_name("out.nrrd" if given.is_dir() else given.name.replace("in", "out", 1))
    return measure([program, "-q", "-i", given, "-o", output], 5)


def as_slices_grow(few: Path, many: Path, program: str, other: str | None) -> None:
    print("| Input | s | Peak, MiB | Time / a tenth's | Peak / a tenth's |" + " Other, s |" * bool(other))
    print("| --- | --: | --: | --: | --: |" + " --: |" * bool(other))
    for name in INPUTS:
        (short, low), (seconds, peak) = (convert(program, folder / name) for folder in (few, many))
        row = f"| `{name}` | {seconds:.2f} | {peak:.0f} | {seconds / short:.1f} | {peak / low:.1f} |"
        print(row + (f" {convert(other, many / name)[0]:.2f} |" if other else ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--other", metavar="PROGRAM", help="another build of the command, to time beside it")
    other = parser.parse_args().other
    program = shutil.which("voxa") or sys.exit("The command must be on the path.")
    with tempfile.TemporaryDirectory() as folder:
        few, many = Path(folder, "few"), Path(folder, "many")
        write_inputs(make_image(SLICES // 10), few)
        write_inputs(make_image(SLICES), many)
        beside_nibabel(many)
        as_slices_grow(few, many, program, other)


if __name__ == "__main__":
    main()
