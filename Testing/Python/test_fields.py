"""Displacement fields, chains of transforms, and Lanczos' interpolation."""

import shutil
import subprocess

import nibabel
import numpy as np
import pytest
import SimpleITK as sitk
from support import OBLIQUE, assert_same, noise

import voxa

GEOMETRY = {"spacing": (0.8, 1.25, 2), "origin": (-3, 4, 50), "direction": OBLIQUE, "unit": "mm"}
STRETCH = np.array([[0.1, 0.05, 0], [-0.02, -0.2, 0.03], [0.04, 0, 0.15]])
needs_command = pytest.mark.skipif(shutil.which("voxa") is None, reason="built without the command")


def points(shape=(9, 12, 14)):
    indices = np.moveaxis(np.indices(shape)[::-1], 0, -1)
    return (indices * GEOMETRY["spacing"]) @ np.reshape(OBLIQUE, (3, 3)).T + GEOMETRY["origin"]


def as_field(vectors):
    return voxa.Image(vectors.astype("float32"), axes=("z", "y", "x", "vector"), **GEOMETRY)


def waves():
    return as_field(1.5 * np.sin(points()[..., [1, 2, 0]] / 5))


def test_the_jacobian_of_a_linear_map_is_its_determinant_up_to_the_edges(backend):
    result = voxa.jacobian(as_field(points() @ STRETCH.T), backend=backend)
    assert result.axes == ("z", "y", "x")
    np.testing.assert_allclose(result.array, np.linalg.det(np.eye(3) + STRETCH), atol=1e-5)


@pytest.mark.parametrize("dimension", [2, 3])
def test_an_arrays_vectors_follow_its_axes(dimension):
    spacing, stretch = (2, 0.5, 1)[:dimension], STRETCH[:dimension, :dimension]
    field = (np.moveaxis(np.indices((5, 6, 7)[:dimension]), 0, -1) * spacing) @ stretch.T
    expected = voxa.jacobian(field, spacing=spacing)
    np.testing.assert_allclose(expected, np.linalg.det(np.eye(dimension) + stretch))
    assert_same(voxa.jacobian(np.asfortranarray(field), spacing=spacing), expected)
    assert_same(voxa.jacobian(np.moveaxis(field, -1, 0), spacing=spacing, channel_axis=0), expected)
    assert_same(voxa.jacobian(voxa.to_device(field, spacing=spacing, channel_axis=-1)).numpy(), expected)


def test_a_field_and_its_inverse_bring_each_point_back(backend):
    field = waves()
    inverse = voxa.invert_field(field, backend=backend)
    assert inverse.axes == field.axes
    there = voxa.warp(field, inverse, fill=np.nan, no_reorient=True).array
    assert np.isfinite(there).mean() > 0.7 and np.nanmax(np.abs(there + inverse.array)) < 0.005


def test_itk_exact_gives_simpleitks():
    field = sitk.GetImageFromArray(waves().array.astype("float64"), isVector=True)
    field.SetDirection(OBLIQUE)
    for ours, theirs in (
        (voxa.jacobian, sitk.DisplacementFieldJacobianDeterminant),
        (voxa.invert_field, lambda field: sitk.InvertDisplacementField(field, 20)),
    ):
        actual, expected = (
            sitk.GetArrayFromImage(image) for image in (ours(field, itk_exact=True), theirs(field))
        )
        np.testing.assert_allclose(actual, expected, atol=1e-5)


def test_a_field_from_demons_stays_on_the_device(opencl):
    field = voxa.demons(voxa.to_device(noise()), noise(seed=2), iterations=1, backend="opencl")
    result = voxa.jacobian(field, backend="opencl")
    assert (voxa.last_run().uploaded_bytes, voxa.last_run().downloaded_bytes) == (0, 0)
    np.testing.assert_allclose(result.numpy(), voxa.jacobian(field.numpy(), backend="cpu"), atol=1e-5)


@pytest.mark.parametrize("image", [noise((5, 6, 7, 2)), noise((5, 6, 7, 3), "uint8"), voxa.Image(noise())])
def test_other_images_are_no_fields(image):
    with pytest.raises(ValueError, match="no displacement field"):
        voxa.invert_field(image)


@needs_command
@pytest.mark.parametrize("step", ["jacobian", "invert-field"])
def test_a_field_in_ras_means_the_same(step, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    voxa.write(waves(), "lps.nii")
    lps = nibabel.load("lps.nii")
    ras = nibabel.Nifti1Image(
        lps.get_fdata(dtype="float32") * np.float32([-1, -1, 1]), lps.affine, lps.header
    )
    ras.header.set_intent(1006)
    ras.to_filename("ras.nii")
    function = getattr(voxa, step.replace("-", "_"))
    voxa.write(function(voxa.read("ras.nii")), "python.nii")
    subprocess.run(f"voxa -q -i ras.nii -o command.nii {step}".split(), check=True)
    expected = function(waves())
    for name in ("python.nii", "command.nii"):
        result = voxa.read(name)
        if step == "jacobian":
            np.testing.assert_allclose(result.array, expected.array, atol=1e-4)
        else:
            np.testing.assert_allclose(voxa.jacobian(result).array, voxa.jacobian(expected).array, atol=1e-3)


@needs_command
def test_of_several_transforms_the_first_acts_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    voxa.write(voxa.Image(noise((9, 12, 14)), **GEOMETRY), "in.nrrd")
    voxa.write(waves(), "field.nrrd")
    turn = sitk.Euler3DTransform(points().mean((0, 1, 2)), 0.1, 0, 0.2)
    sitk.WriteTransform(turn, "turn.tfm")
    warp = sitk.DisplacementFieldTransform(sitk.ReadImage("field.nrrd", sitk.sitkVectorFloat64))
    expected = sitk.GetArrayFromImage(
        sitk.Resample(sitk.ReadImage("in.nrrd"), sitk.CompositeTransform([warp, turn, warp, warp]))
    )

    files = " ".join(f"--transform {name}" for name in ("field.nrrd", "field.nrrd", "turn.tfm", "field.nrrd"))
    subprocess.run(f"voxa -q -i in.nrrd -o out.nrrd resample {files}".split(), check=True)
    from_python = voxa.resample(voxa.read("in.nrrd"), transform=[waves(), warp, turn, waves()])
    for result in (voxa.read("out.nrrd"), from_python):
        np.testing.assert_allclose(result.array, expected, atol=0.01)

    shift = [[1, 0, 2], [0, 1, 0]]
    assert_same(
        voxa.resample(noise()[0], transform=[shift, shift]),
        voxa.resample(noise()[0], transform=[[1, 0, 4], [0, 1, 0]]),
    )


def test_lanczos_keeps_a_constant_and_follows_a_wave(backend):
    flat = voxa.resample(np.full((6, 7, 8), 1000, "float32"), 0.5, interpolation="lanczos", backend=backend)
    np.testing.assert_allclose(flat, 1000, rtol=1e-5)
    wave = np.broadcast_to(np.sin(np.arange(40)), (6, 7, 40)).astype("float32")
    expected = np.sin(np.arange(80) / 2 - 0.25)
    for others in ("lanczos", "linear", "nearest"):
        result = voxa.resample(wave, 0.5, interpolation=(others, "lanczos", "lanczos"), backend=backend)
        assert np.abs(result - expected)[..., 6:-6].max() < 0.02
    with pytest.raises(ValueError, match="cubic along one axis and lanczos"):
        voxa.resample(wave, 0.5, interpolation=("cubic", "lanczos", "lanczos"))
