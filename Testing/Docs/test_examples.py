"""Runs the examples that the manual prints, in a folder that has the files which they name."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import dask.array
import numpy as np
import pydicom
import pytest
import SimpleITK as sitk
import tifffile

import voxa

SOURCE = Path(__file__).parents[2]
BRAIN = SOURCE / "Data/brain_t1.nrrd"
TUTORIAL = SOURCE / "docs/tutorial.md"
PAGES = [SOURCE / "README.md", *sorted(SOURCE.glob("docs/**/*.md"))]
VOLUME = np.random.default_rng(1).integers(0, 600, (6, 7, 8), np.int16)


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def commands(page):
    """`voxa run` needs other people's programs, and test_plugin.py tries it."""
    return re.findall(r"^voxa (?!run ).*", "".join(blocks(page, "sh")), re.MULTILINE)


def run(script):
    done = subprocess.run(["bash", "-ec", script], capture_output=True, text=True, check=False)
    assert done.returncode == 0, script + done.stdout + done.stderr
    return done.stdout


def write_series(folder, number):
    Path(folder).mkdir(exist_ok=True)
    data = pydicom.Dataset()
    data.SOPClassUID, data.SeriesInstanceUID = pydicom.uid.CTImageStorage, f"2.25.{number}"
    data.PixelSpacing, data.ImageOrientationPatient = [1, 1], [1, 0, 0, 0, 1, 0]
    for index, pixels in enumerate(VOLUME):
        data.set_pixel_data(pixels, "MONOCHROME2", 16)
        data.ImagePositionPatient = [0, 0, index]
        data.save_as(f"{folder}/{number}-{index}.dcm", enforce_file_format=True)


@pytest.fixture(autouse=True)
def _files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("Data").symlink_to(BRAIN.parent)
    shutil.copy(BRAIN, ".")
    Path("scans/s1").mkdir(parents=True)
    for name in ("ct", "moving", "fixed", "liver"):
        voxa.write(voxa.Image(VOLUME), f"{name}.nrrd")
    for name in ("brain", "labels", "t1", "pre", "post", "scans/s1/t1", "scans/s1/t1_brain"):
        voxa.write(voxa.Image(VOLUME), f"{name}.nii.gz")
    voxa.write(voxa.resample(voxa.read(BRAIN), 8), "atlas.nii.gz")
    weighted = voxa.Image(np.stack([VOLUME, VOLUME]), axes=("list", "z", "y", "x"))
    weighted.b_values, weighted.b_vectors = [0, 1000], [[0, 0, 0], [1, 0, 0]]
    for name in ("dwi.nii.gz", "dwi.nhdr"):
        voxa.write(weighted, name)
    for folder, number in (("dicom_folder", 1), ("study", 1), ("study", 2)):
        write_series(folder, number)
    tifffile.imwrite("cells.tif", VOLUME.astype(np.uint16), imagej=True, metadata={"axes": "ZYX"})
    sitk.WriteTransform(sitk.TranslationTransform(3, (1, 0, 0)), "t1_to_atlas.h5")
    dask.array.from_array(VOLUME, 4).to_zarr("scan.zarr")


# The performance page's example needs a CT scan of its own.
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if commands(page) and page.stem != "performance"],
    ids=lambda page: page.stem,
)
def test_commands(page):
    for command in commands(page):
        printed = run(f"! {command}" if "# fails" in command else command)
        if output := re.search(r" -o (\S+)", command):
            assert Path(output[1]).exists()
        elif "# fails" not in command:
            assert printed


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.stem
)
def test_python(page):
    image = voxa.Image(VOLUME)
    names = {"voxa": voxa, "dask": dask, "volume": VOLUME, "transform": np.eye(4)}
    names["batch"] = np.stack([[VOLUME], [VOLUME]])  # tensors.md's; test_tensors.py has real tensors.
    names |= dict.fromkeys(("atlas", "scan", "moving", "fixed"), image)
    names |= dict.fromkeys(("head", "template"), voxa.read("atlas.nii.gz"))
    for block in blocks(page, "python"):
        exec(block, names)
    assert voxa.last_run() is not None


def test_the_tutorials_three_ways_agree():
    run("\n".join(commands(TUTORIAL)))
    by_command = voxa.read("mask.nii.gz").array
    assert 0.01 < by_command.mean() < 0.5

    names = {}
    exec("".join(blocks(TUTORIAL, "python")), names)

    Path("mask.cpp").write_text(blocks(TUTORIAL, "cpp")[0])
    Path("CMakeLists.txt").write_text(blocks(TUTORIAL, "cmake")[0])
    run(f"cmake --install '{os.environ['VOXA_BUILD']}' --prefix installed")
    assert "Ran on" in run("export CMAKE_PREFIX_PATH=$PWD/installed\n" + blocks(TUTORIAL, "sh")[-1])
    # Python rounds the smoothed integers before its threshold, and the other two do not.
    assert np.mean(voxa.read("mask.nrrd").array != by_command) < 1e-3
    assert np.mean(names["mask"].array != by_command) < 1e-2
