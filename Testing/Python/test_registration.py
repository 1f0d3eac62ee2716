"""`register` in Python and the command, and what `demons` does by default."""

import os
import shutil
import subprocess
from pathlib import Path

import dask.array as da
import nibabel
import numpy as np
import PIL.Image
import pytest
import SimpleITK as sitk
from support import assert_same, noise

import voxa

BRAIN = os.environ.get("VOXA_TEST_BRAIN", Path(__file__).parents[2] / "Data/brain_t1.nrrd")
QUICK = {"iterations": (20, 10), "radius": 2}
needs_command = pytest.mark.skipif(shutil.which("voxa") is None, reason="built without the command")


@pytest.fixture(scope="module")
def brain():
    return voxa.resample(sitk.ReadImage(BRAIN, sitk.sitkFloat32), 5, antialias=True, backend="cpu")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def known(model, image):
    """It takes the moving image's points to the fixed one's."""
    centre = image.TransformContinuousIndexToPhysicalPoint([(size - 1) / 2 for size in image.GetSize()])
    rigid = sitk.Euler3DTransform(centre, 0.2, -0.08, 0.1, (9, -6, 4))
    if model == "rigid":
        return rigid
    matrix = np.reshape(rigid.GetMatrix(), (3, 3)) @ [[1.08, 0.04, 0], [0, 0.94, 0.03], [0, 0, 1.03]]
    affine = sitk.AffineTransform(matrix.ravel(), rigid.GetTranslation(), centre)
    if model == "affine":
        return affine
    field = sitk.GetImageFromArray(4 * np.sin(np.moveaxis(np.indices(image.GetSize()[::-1]), 0, -1) / 4))
    field.CopyInformation(image)
    return sitk.CompositeTransform([affine, sitk.DisplacementFieldTransform(field)])


def places(image):
    return sitk.PhysicalPointSource(
        sitk.sitkVectorFloat32, image.GetSize(), image.GetOrigin(), image.GetSpacing(), image.GetDirection()
    )


def median_error(brain, truth, transform):
    """How far the head's points end from where they began, in millimetres."""
    there = sitk.Resample(places(brain), truth)
    back = voxa.resample(there, like=brain, transform=transform, no_reorient=True, backend="cpu")
    lengths = np.linalg.norm(sitk.GetArrayFromImage(back) - sitk.GetArrayFromImage(places(brain)), axis=-1)
    return np.median(lengths[sitk.GetArrayViewFromImage(brain) > 60])


@pytest.mark.parametrize("is_inverted", [False, True])
@pytest.mark.parametrize(("model", "bound"), [("rigid", 0.4), ("affine", 0.6), ("syn", 2.7)])
def test_a_known_transform_is_recovered(model, bound, is_inverted, brain):
    truth = known(model, brain)
    moving = sitk.Resample(brain, truth)
    found = voxa.register(300 - moving if is_inverted else moving, brain, model, backend="cpu")
    assert median_error(brain, truth, found.transform) < bound
    if model == "syn":
        assert median_error(brain, truth, found.transform[1]) > 1.4 * bound
        assert sitk.GetArrayFromImage(voxa.jacobian(found.transform[0], backend="cpu")).min() > 0
    whole = [*found.transform, *found.inverse] if model == "syn" else [found.transform, found.inverse]
    assert median_error(brain, sitk.Transform(), whole) < 0.1


def blobs(shape=(40, 48), shift=(0, 0)):
    y, x = np.indices(shape) - np.reshape(shift, (2, 1, 1))
    spots = [(14, 15, 30, 100), (26, 30, 50, 70), (15, 33, 12, 140)]
    return sum(top * np.exp(-((y - a) ** 2 + (x - b) ** 2) / wide) for a, b, wide, top in spots).astype(
        "float32"
    )


@pytest.mark.parametrize("metric", ["mattes", "cc", "correlation", "mean-squares"])
def test_each_metric_on_arrays(metric, backend):
    backend = backend if metric == "cc" else "cpu"  # Its stages take most kernels, and C++ tests the rest.
    moving, fixed = blobs((44, 48), (3, -2)), blobs()
    found = voxa.register(moving, fixed, "rigid", metric=metric, spacing=(2, 2), backend=backend, **QUICK)
    np.testing.assert_allclose((found.transform @ [40, 48, 1])[:2], (46, 44), atol=0.3)
    found = voxa.register(moving, fixed, metric=metric, start="headers", backend=backend, **QUICK)
    assert voxa.last_run().backend == backend
    assert np.abs(found.warped - fixed).mean() < 1
    assert_same(found.warped, voxa.resample(moving, like=fixed, transform=found.transform, backend=backend))
    assert (
        np.abs(voxa.resample(fixed, like=moving, transform=found.inverse, backend=backend) - moving).mean()
        < 1
    )


def test_an_array_in_fortran_order_comes_back_in_it():
    moving, fixed = blobs((44, 48), (3, -2)), blobs()
    expected = voxa.register(moving, fixed, "rigid", backend="cpu", **QUICK)
    found = voxa.register(np.asfortranarray(moving), fixed, "rigid", backend="cpu", **QUICK)
    assert found.warped.flags.f_contiguous
    np.testing.assert_array_equal(found.warped, expected.warped)
    np.testing.assert_array_equal(found.transform, expected.transform)


def test_a_mask_says_what_to_align():
    fixed = np.hstack([blobs(), blobs()])
    moving = np.hstack([blobs(shift=(2, 0)), blobs(shift=(-2, 0))])
    for side, shift in ((0, 2), (1, -2)):
        mask = np.indices(fixed.shape)[1] // 48 == side
        found = voxa.register(moving, fixed, "rigid", mask=mask, start="headers", backend="cpu")
        assert (found.transform @ [20, 24 + 48 * side, 1])[0] == pytest.approx(20 + shift, abs=0.2)


def test_other_kinds_of_image():
    moving, fixed = (
        np.repeat(blobs(shift=shift)[..., None], 6, -1).astype("int16") for shift in ((2, 1), (0, 0))
    )
    for kind in (lambda pixels: nibabel.Nifti1Image(pixels, np.diag([2, -1, 3, 1])), voxa.to_device):
        found = voxa.register(kind(moving), kind(fixed), start="headers", backend="cpu", **QUICK)
        again = voxa.resample(kind(moving), like=kind(fixed), transform=found.transform, backend="cpu")
        assert type(found.warped) is type(again)
        warped, again = (np.asarray(getattr(image, "dataobj", image)) for image in (found.warped, again))
        assert_same(warped, again)
        assert np.abs(warped - fixed)[..., 1:-1].mean() < 1.5


def test_outliers_and_holes_do_no_harm():
    moving = blobs(shift=(2, 1))
    moving[3, 4], moving[30, 5], moving[35, 40] = np.nan, 1e9, -np.inf
    found = voxa.register(moving, blobs(), "rigid", backend="cpu")
    np.testing.assert_allclose((found.transform @ [20, 24, 1])[:2], (22, 25), atol=0.2)


def test_images_that_lie_apart():
    fixed, moving = (sitk.GetImageFromArray(blobs()) for _ in range(2))
    moving.SetOrigin((500, -300))
    with pytest.raises(ValueError, match="do not overlap.*centres"):
        voxa.register(moving, fixed)
    found = voxa.register(moving, fixed, "rigid", start="centres", backend="cpu")
    np.testing.assert_allclose((found.transform @ [20, 24, 1])[:2], (520, -276), atol=0.1)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"moving": np.ones((40, 48))}, ValueError, "the moving image is constant"),
        ({"fixed": np.full((40, 48), np.nan)}, ValueError, "the fixed image is constant"),
        ({"mask": np.zeros((40, 48), bool)}, ValueError, "the mask is empty"),
        ({"fixed": noise((3, 48))}, ValueError, "fewer than 4 pixels"),
        ({"fixed": noise((40, 48, 3))}, ValueError, "one value a pixel"),
        ({"model": "elastic"}, ValueError, "model"),
        ({"iterations": (5, 5), "shrink": 2}, ValueError, "shrink has 1 levels"),
        ({"moving": da.from_array(blobs())}, TypeError, "whole"),
    ],
)
def test_what_cannot_be_registered(arguments, error, message):
    with pytest.raises(error, match=message):
        voxa.register(**{"moving": blobs(), "fixed": blobs(), "backend": "cpu"} | arguments)


def command(text, **variables):
    words = ["voxa", "-q", "--backend", "cpu", *text.split()]
    return subprocess.run(words, capture_output=True, text=True, env=os.environ | variables, check=False)


def read_transform(name):
    if name.endswith((".nii.gz", ".nrrd")):
        return sitk.DisplacementFieldTransform(sitk.ReadImage(name, sitk.sitkVectorFloat64))
    return sitk.ReadTransform(name)


@needs_command
@pytest.mark.usefixtures("folder")
@pytest.mark.parametrize(
    ("model", "there", "back"),
    [("rigid", "t.mat", "i.tfm"), ("syn", "t.h5", "i.nrrd"), ("syn", "t.nii.gz", "i.h5")],
)
def test_saved_transforms_are_read_by_simpleitk_and_by_resample(model, there, back, brain):
    moving = sitk.Resample(brain, known(model, brain))[2:, :-3]
    sitk.WriteImage(moving, "moving.nrrd")
    sitk.WriteImage(brain, "fixed.nii.gz")
    register = f"register --fixed fixed.nii.gz --model {model} --iterations 9,3"
    saving = f"--save-transform {there} --save-inverse {back}"
    done = command(f"-i moving.nrrd -o out.nrrd --preview p.png {register} {saving}")
    assert (done.returncode, done.stderr) == (0, "")
    warped = voxa.read("out.nrrd").array
    by_itk = sitk.GetArrayFromImage(sitk.Resample(moving, brain, read_transform(there)))
    assert np.mean(np.abs(by_itk - warped) > 0.01) < 1e-3
    assert (
        command(f"-i moving.nrrd -o again.nrrd resample --like fixed.nii.gz --transform {there}").stderr == ""
    )
    assert np.mean(np.abs(voxa.read("again.nrrd").array - warped) > 0.01) < 1e-3
    round_trip = sitk.CompositeTransform([read_transform(back), read_transform(there)])
    point = brain.TransformIndexToPhysicalPoint((25, 25, 18))
    np.testing.assert_allclose(round_trip.TransformPoint(point), point, atol=0.2)
    red, green, blue = np.moveaxis(np.asarray(PIL.Image.open("p.png")), -1, 0)
    assert (red == blue).all() and (red != green).any()

    command(f"-i moving.nrrd -o alone.nrrd {register}", ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS="1")
    assert_same(voxa.read("alone.nrrd").array, warped)


@needs_command
@pytest.mark.usefixtures("folder")
def test_each_input_of_a_batch_has_its_own_transform():
    for name, shift in (("fixed", 0), ("a", 2), ("b", -3)):
        voxa.write(voxa.Image(blobs(shift=(0, shift))), f"{name}.nrrd")
    job = "-i a.nrrd b.nrrd -o out/ register --fixed fixed.nrrd"
    for options, message in {
        "--model rigid --save-transform t.mat": "a file of its own",
        "--save-transform {name}.mat": "must end in .h5 for the model syn",
        "--save-transform {name}.nrrd": "would overwrite a.nrrd",
        "--save-transform {name}.h5 --save-inverse {name}.h5": "would overwrite a.h5",
    }.items():
        done = command(f"{job} {options}")
        assert done.returncode == 2 and message in done.stderr
        assert len(list(Path().iterdir())) == 3
    assert command(job + " --model rigid --save-transform out/{name}.tfm").returncode == 0
    for name, shift in (("a", 2), ("b", -3)):
        moved = sitk.ReadTransform(f"out/{name}.tfm").TransformPoint((24, 20))
        np.testing.assert_allclose(moved, (24 + shift, 20), atol=0.1)


@pytest.mark.parametrize("diffeomorphic", [False, True])
def test_demons_matches_histograms_and_finds_far_shifts_on_levels(diffeomorphic, backend):
    fixed = voxa.gaussian(noise((64, 72)), 2.5, backend="cpu")
    moving = np.roll(fixed, 6, axis=0) * 3 + 40

    def error(**arguments):
        field = voxa.demons(
            moving, fixed, iterations=40, diffeomorphic=diffeomorphic, backend=backend, **arguments
        )
        return np.median(np.linalg.norm(field - (6, 0), axis=-1))

    assert error(levels=3) < 0.5
    assert error() > 1
    assert error(levels=3, no_matching=True) > 3
