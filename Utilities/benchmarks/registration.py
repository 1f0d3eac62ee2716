#!/usr/bin/env python3
"""Sets `voxa register` beside stock antsRegistration. Both must be on the PATH.

    registration.py template TEMPLATE HEAD --plugin FOLDER
    registration.py known VOLUME... [--spacing MM]

`template` times the registration of a head to a template, and ANTs' SyN with the plug-in too. `known` gives
the errors with which each recovers known transforms.
"""

import argparse
import os
import re
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

import voxa

ANTS = "antsRegistration -v 1 -d 3 --random-seed 1 -w [0.005,0.995] -o [ants,out.nii]"
PYRAMID = "-f 8x4x2x1 -s 3x2x1x0vox"
CENTRES = "-r [fixed.nii,moving.nii,1]"
SYN = f"-t SyN[0.1,3,0] -m CC[fixed.nii,moving.nii,1,4] -c [100x70x50x20,1e-6,10] {PYRAMID}"
VOXA = "voxa -q -i moving.nii -o out.nii register --fixed fixed.nii"


def linear(model: str, finest: int) -> str:
    metric = "Mattes[fixed.nii,moving.nii,1,32,Regular,0.25]"
    return f"-t {model}[0.1] -m {metric} -c [1000x500x250x{finest},1e-6,10] {PYRAMID}"


def run(command: str, **variables: str) -> str:
    return subprocess.check_output(command.split(), env=os.environ | variables, text=True)


def print_row(title: str, command: str, runs: int = 1, **variables: str) -> None:
    """Of the last run, so that the first warms the disk cache."""
    for _ in range(runs):
        start = time.perf_counter()
        log = run(command, **variables)
        whole = time.perf_counter() - start
    own = "".join(f"{float(text):.2f}" for text in re.findall(r"Total elapsed time: (\S+)", log))
    similarity = float(run("MeasureImageSimilarity -d 3 -m CC[fixed.nii,out.nii,1,4]"))
    print(f"| {title} | {own} | {whole:.2f} | {similarity:.4f} |", flush=True)


def to_template(template: Path, head: Path, plugin: Path) -> None:
    for name, path in (("fixed", template), ("moving", head)):
        voxa.write(voxa.cast(voxa.read(path), "float32", backend="cpu"), f"{name}.nii")
    print("| Job | ANTs' own clock, s | Whole process, s | CC of the result |\n| --- | --: | --: | --: |")
    print_row("`voxa register`: rigid, affine and SyN", VOXA, 3)
    print_row("ANTs: rigid and affine", f"{ANTS} {CENTRES} {linear('Rigid', 0)} {linear('Affine', 0)}")
    Path("ants0GenericAffine.mat").rename("affine.mat")
    syn = f"{ANTS} -r affine.mat {SYN}"
    print_row("ANTs: SyN after those, with the plug-in", syn, ITK_AUTOLOAD_PATH=str(plugin))
    short = syn.replace("100x70x50x20", "100x70x25x6")
    print_row("ANTs: a short SyN, with the plug-in", short, ITK_AUTOLOAD_PATH=str(plugin))
    print_row("ANTs: the short SyN without it", short)
    run(f"{VOXA} --save-transform field.nii")
    least = voxa.jacobian(voxa.read("field.nii")).array.min()
    print(f"\nThe least Jacobian determinant of Voxa's transform is {least:.3f}.")


def truths(points: Any) -> dict[str, Any]:
    """Where each point of the moving image lies in the fixed one."""
    arms = points - (centre := points.mean(axis=(0, 1, 2)))
    nod = np.array([[1, 0, 0], [0, np.cos(0.2), -np.sin(0.2)], [0, np.sin(0.2), np.cos(0.2)]])
    rigid = arms @ nod.T + centre + (9, -6, 4)
    affine = rigid + arms @ np.array([[0.08, 0.04, 0], [0, -0.06, 0.03], [0, 0, 0.03]]).T
    return {"rigid": rigid, "affine": affine, "syn": affine + 4 * np.sin(arms[..., [1, 2, 0]] / 20)}


def recover(path: Path, spacing: float) -> None:
    fixed = voxa.resample(voxa.cast(voxa.read(path), "float32"), spacing, antialias=True)
    voxa.write(fixed, "fixed.nii")
    indices = np.moveaxis(np.indices(fixed.array.shape)[::-1], 0, -1)
    points = indices * np.array(fixed.spacing) @ np.array(fixed.direction).T + fixed.origin
    is_object = voxa.otsu(fixed).array > 0

    def error(truth: Any, transform: str) -> float:
        voxa.write(
            voxa.Image(truth.astype("float32"), axes=("z", "y", "x", "channel"), like=fixed), "truth.nrrd"
        )
        run(f"voxa -q -i truth.nrrd -o back.nrrd resample --fill nan --transform {transform}")
        return float(np.nanmean(np.linalg.norm(voxa.read("back.nrrd").array - points, axis=-1)[is_object]))

    stages = ""
    for model, truth in truths(points).items():
        stages += " " + (SYN if model == "syn" else linear(model.title(), 100))
        field = voxa.Image((truth - points).astype("float32"), axes=("z", "y", "x", "vector"), like=fixed)
        moving = voxa.warp(fixed, field)
        for contrast, image in (("as it is", moving), ("inverted", voxa.calc(moving, "10000 - x"))):
            voxa.write(image, "moving.nii")
            run(f"{ANTS} --write-composite-transform 1 {CENTRES} {stages}")
            run(f"{VOXA} --model {model} --save-transform voxa.h5")
            errors = f"{error(truth, 'antsComposite.h5'):.2f} | {error(truth, 'voxa.h5'):.2f}"
            print(f"| {path.name.split('.')[0][:20]} | {model} | {contrast} | {errors} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("job", choices=["template", "known"])
    parser.add_argument("volumes", type=lambda text: Path(text).resolve(), nargs="+")
    parser.add_argument("--plugin", type=lambda text: Path(text).resolve(), help="its folder")
    parser.add_argument("--spacing", type=float, default=3)
    arguments = parser.parse_args()
    if arguments.job == "template" and (len(arguments.volumes) != 2 or not arguments.plugin):
        parser.error("template takes two volumes and --plugin")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if arguments.job == "template":
            return to_template(arguments.volumes[0], arguments.volumes[1], arguments.plugin)
        print(
            "| Volume | Model | Contrast | ANTs' mean error, mm | Voxa's |\n| --- | --- | --- | --: | --: |"
        )
        for volume in arguments.volumes:
            recover(volume, arguments.spacing)


if __name__ == "__main__":
    main()
