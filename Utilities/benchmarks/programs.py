#!/usr/bin/env python3
"""Times whole jobs of ANTs, plastimatch and elastix with the plug-in and without, and compares their outputs.

    programs.py TEMPLATE HEAD --plugin FOLDER [--jobs REGEX]

TEMPLATE is a brain at 1 mm, and HEAD an MR head. The jobs are those whose programs are on the PATH, which
must link the ITK that the plug-in was built for. Both sides take the same number of threads, and Voxa the CPU
back end.
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import SimpleITK as sitk

SECONDS_FOR_JOB = 4


@dataclass(frozen=True)
class Job:
    """Its command writes out.nii. `share` of the pixels may differ by more than `bound` of the range."""

    title: str
    command: str
    bound: float = 1e-5
    share: float = 0
    is_racy: bool = False  # Stock's threads race, so the reference is a further run on one thread.


APPLY = "antsApplyTransforms -d 3 -r head2.nii -o out.nii -t turn.tfm"
REGISTER = "antsRegistration -d 3 --random-seed 1 -o [r,out.nii] -r [brain3.nii,moved3.nii,1]"
JOBS = [
    Job(
        "N4BiasFieldCorrection",
        "N4BiasFieldCorrection -d 3 -i head2.nii -s 2 -c [20x20x20,0] -o out.nii",
        1e-3,
    ),
    Job("DenoiseImage", "DenoiseImage -d 3 -i head3.nii -o out.nii", 1e-3, 1e-3, True),
    Job(
        "DenoiseImage, of a noiseless template",
        "DenoiseImage -d 3 -i brain2.nii -o out.nii",
        1e-3,
        1e-3,
        True,
    ),
    Job("DenoiseImage, Rician", "DenoiseImage -d 3 -n Rician -i head3.nii -o out.nii", 1e-3, 1e-3, True),
    Job("antsApplyTransforms, Lanczos", f"{APPLY} -i brain2.nii -n LanczosWindowedSinc"),
    Job("antsApplyTransforms, MultiLabel", f"{APPLY} -i labels2.nii -n MultiLabel", 0),
    Job("antsApplyTransforms, GenericLabel", f"{APPLY} -i labels2.nii -n GenericLabel", 0),
    Job("antsApplyTransforms, BSpline", f"{APPLY.replace('head2', 'brain1')} -i brain1.nii -n BSpline"),
    Job("antsApplyTransforms, linear in float", f"{APPLY} -i brain2.nii --float 1"),
    Job("ImageMath MD", "ImageMath 3 out.nii MD mask1.nii 3", 0),
    Job("ImageMath GetLargestComponent", "ImageMath 3 out.nii GetLargestComponent mask1.nii", 0),
    Job(
        "antsRegistration, rigid and affine",
        REGISTER.replace("3.nii", "2.nii")
        + "".join(
            f" -t {model}[0.1] -m Mattes[brain2.nii,moved2.nii,1,32,Regular,0.25]"
            " -c [50x25x10,1e-6,10] -f 4x2x1 -s 2x1x0"
            for model in ("Rigid", "Affine")
        ),
        0.02,
        0.01,
    ),
    *(
        Job(
            f"antsRegistration, SyN with {name}",
            f"{REGISTER} -t SyN[0.1,3,0] -m {name}[brain3.nii,moved3.nii,1,{size}] -c [10x5,0] -f 2x1 -s 1x0",
            0.02,
            0.01,
        )
        for name, size in (("CC", 4), ("Mattes", 32))
    ),
    Job("plastimatch register, demons", "plastimatch register fsf.txt", 0.01, 0.001),
    Job("plastimatch register, diffeomorphic", "plastimatch register diffeomorphic.txt", 0.01, 0.001),
    Job(
        "plastimatch segment",
        "plastimatch segment --input brain1.nii --output-img out.nii --lower-threshold 40",
        0,
    ),
    Job(
        "plastimatch resample",
        "plastimatch resample --input brain1.nii --output out.nii --spacing 0.8,0.8,0.8",
    ),
    Job("plastimatch dmap", "plastimatch dmap --input mask1.nii --output out.nii --algorithm maurer"),
    Job(
        "plastimatch filter", "plastimatch filter --pattern gauss --gauss-width 2 --output out.nii brain3.nii"
    ),
    Job("plastimatch convert", "plastimatch convert --input brain3.nii --output-img out.nii", 0),
    Job("elastix, rigid", "elastix -f brain3.nii -m moved3.nii -p rigid.txt -out .", 0.02, 0.01),
]

DEMONS = """[GLOBAL]
fixed=brain2.nii
moving=moved2.nii
img_out=out.nii
[STAGE]
xform=vf
optim=demons
impl=itk
optim_subtype={}
max_its=20
res=1 1 1
"""
RIGID = """(Registration "MultiResolutionRegistration")
(Transform "EulerTransform")
(Metric "AdvancedMattesMutualInformation")
(Optimizer "AdaptiveStochasticGradientDescent")
(ImageSampler "RandomCoordinate")
(NewSamplesEveryIteration "true")
(NumberOfResolutions 2)
(MaximumNumberOfIterations 100)
(ResultImageFormat "nii")
(ResultImagePixelType "float")
"""


def at_spacing(image: sitk.Image, spacing: int) -> sitk.Image:
    size = [
        round(count * step / spacing) for count, step in zip(image.GetSize(), image.GetSpacing(), strict=True)
    ]
    grid = (image.GetOrigin(), [spacing] * 3, image.GetDirection())
    resampled: sitk.Image = sitk.Resample(image, size, sitk.Transform(), sitk.sitkLinear, *grid)
    return resampled


def write_inputs(template: Path, head: Path) -> None:
    brain, scan = (sitk.ReadImage(path, sitk.sitkFloat32) for path in (template, head))
    turn = sitk.Euler3DTransform((0, 0, 0), 0.03, -0.02, 0.05, (2, -1, 1.5))
    sitk.WriteTransform(turn, "turn.tfm")
    images = {"brain1": brain, "mask1": brain > 150}
    for spacing in (2, 3):
        images[f"brain{spacing}"] = small = at_spacing(brain, spacing)
        images[f"moved{spacing}"] = sitk.Resample(small, turn)
        images[f"head{spacing}"] = at_spacing(scan, spacing)
    images["labels2"] = sitk.Cast(images["brain2"] / 60, sitk.sitkUInt8)
    for name, image in images.items():
        sitk.WriteImage(image, f"{name}.nii")
    for kind in ("fsf", "diffeomorphic"):
        Path(f"{kind}.txt").write_text(DEMONS.format(kind))
    Path("rigid.txt").write_text(RIGID)


def run(job: Job, plugin: str, **variables: str) -> tuple[float, np.typing.NDArray[np.float64]]:
    output = Path("result.0.nii" if job.command.startswith("elastix") else "out.nii")
    output.unlink(missing_ok=True)
    command = [word.replace(",", " ") if word[0].isdigit() else word for word in job.command.split()]
    environment = os.environ | variables | {"ITK_AUTOLOAD_PATH": plugin, "VOXA_BACKEND": "cpu"}
    start = time.perf_counter()
    subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, check=True)
    seconds = time.perf_counter() - start
    return seconds, sitk.GetArrayFromImage(sitk.ReadImage(output)).astype(np.float64)


def race(job: Job, plugin: str) -> bool:
    """The two sides take turns, and each time is the median."""
    stock: list[float] = []
    ours: list[float] = []
    while sum(stock) + sum(ours) < SECONDS_FOR_JOB and len(stock) < 15:
        (theirs, expected), (mine, actual) = run(job, ""), run(job, plugin)
        stock.append(theirs)
        ours.append(mine)
    if job.is_racy:
        expected = run(job, "", ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS="1")[1]
    errors = np.abs(actual - expected) / np.ptp(expected)
    agrees = bool(np.mean(~(errors <= job.bound)) <= job.share)
    before, after = statistics.median(stock), statistics.median(ours)
    difference = f"{errors.max():.1g}" + ("" if agrees else ", too much")
    print(f"| {job.title} | {before:.3f} | {after:.3f} | {before / after:.2f} | {difference} |", flush=True)
    return agrees


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("template", type=Path)
    parser.add_argument("head", type=Path)
    parser.add_argument("--plugin", type=Path, required=True, help="its folder")
    parser.add_argument("--jobs", default="", help="only those whose titles match")
    arguments = parser.parse_args()
    template, head, plugin = (
        path.resolve() for path in (arguments.template, arguments.head, arguments.plugin)
    )
    jobs = [
        job for job in JOBS if re.search(arguments.jobs, job.title) and shutil.which(job.command.split()[0])
    ]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_inputs(template, head)
        print("| Job | Stock, s | With the plug-in, s | Times faster | Largest difference, of the range |")
        print("| --- | --: | --: | --: | --: |")
        agreements = [race(job, str(plugin)) for job in jobs]
    if not agreements or not all(agreements):
        raise SystemExit(
            "an output differs from stock's" if agreements else "no job's program is on the PATH"
        )


if __name__ == "__main__":
    main()
