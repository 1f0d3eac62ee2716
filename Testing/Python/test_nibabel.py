"""nibabel's images come back as the same kind, with their headers."""

import nibabel
import numpy as np
import pytest
from nibabel.processing import resample_from_to
from support import OBLIQUE, VOLUME_FILTERS, assert_same, noise, some_arguments

import voxa

AFFINE = nibabel.affines.from_matvec(np.reshape(OBLIQUE, (3, 3)) * (0.5, 1.25, 2), (-3, 4, 50))


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def data_of(image):
    return np.asanyarray(image.dataobj)


def saved(image, name):
    image.to_filename(name)
    return nibabel.load(name)


@pytest.mark.parametrize("name", VOLUME_FILTERS)
def test_each_filter_gives_what_it_does_for_the_file(name):
    def to_file(pixels, file):
        image = nibabel.Nifti1Image(pixels[:, :, :, None] if pixels.ndim == 4 else pixels, AFFINE)
        image.header.set_intent("vector" if pixels.ndim == 4 else "none")
        return saved(image, file)

    ours, theirs = some_arguments(name), some_arguments(name)
    for key in {"fixed", "field", "mask", "reference"} & set(ours):
        theirs[key], ours[key] = to_file(theirs[key], "other.nii"), voxa.read("other.nii")
    result = getattr(voxa, name)(to_file(noise(dtype="uint8"), "in.nii"), **theirs)
    voxa.write(getattr(voxa, name)(voxa.read("in.nii"), **ours), "out.nii")
    expected = nibabel.load("out.nii")
    assert type(result) is nibabel.Nifti1Image and data_of(result).flags.f_contiguous
    for image in (result, saved(result, "again.nii")):
        assert_same(data_of(image), data_of(expected))
        np.testing.assert_allclose(image.affine, expected.affine, atol=1e-5)
        assert image.header.get_intent() == expected.header.get_intent()


def test_values_for_each_axis_follow_the_datas_axes():
    pixels = noise((6, 7, 8, 2))
    result = voxa.gaussian(nibabel.Nifti1Image(pixels, AFFINE), (1, 0, 3))
    expected = voxa.gaussian(pixels, (1, 0, 3), spacing=(0.5, 1.25, 2), channel_axis=3)
    np.testing.assert_allclose(data_of(result), expected, rtol=0, atol=255e-5)
    assert_same(result.affine, AFFINE)


def test_the_header_is_kept_and_the_scaling_applied():
    image = nibabel.Nifti1Image(noise(), AFFINE)
    image.set_data_dtype("int16")
    image.set_sform(AFFINE, "mni")
    image.header["descrip"] = "a scan"
    image.header.extensions.append(nibabel.nifti1.Nifti1Extension(6, b"a note"))
    scaled = saved(image, "scaled.nii")
    result = saved(voxa.resample(voxa.median(scaled, 0), 1), "out.nii")
    assert (result.header["descrip"], result.header["sform_code"]) == (b"a scan", 4)
    assert result.header.extensions[0].content.rstrip(b"\0") == b"a note"
    expected = resample_from_to(scaled, result, order=1, mode="nearest")
    np.testing.assert_allclose(result.get_fdata(), expected.get_fdata(), rtol=0, atol=0.1)


def test_the_label_intent_keeps_labels():
    image = nibabel.Nifti1Image((noise() > 128).astype("uint8") * 40, AFFINE)
    image.header.set_intent("label")
    result = voxa.resample(image, 0.7)
    assert set(data_of(result).flat) == {0, 40} and result.header.get_intent()[0] == "label"
    assert voxa.gaussian(image).header.get_intent()[0] == "none"


def test_a_fields_intent_is_obeyed():
    image = nibabel.Nifti1Image(noise(), np.eye(4))
    field = nibabel.Nifti1Image(np.zeros((11, 14, 17, 1, 3), "float32") + np.float32([1, 0, 0]), np.eye(4))
    field.header.set_intent(1006)
    assert_same(data_of(voxa.warp(image, field))[:-1], noise()[1:])
    field.header.set_intent(1007)
    assert_same(data_of(voxa.warp(image, field))[1:], noise()[:-1])
    field.header.set_intent(2006)
    with pytest.raises(ValueError, match="FNIRT"):
        voxa.warp(image, field)


@pytest.mark.parametrize(
    "kind", [nibabel.Nifti2Image, nibabel.Nifti1Pair, nibabel.MGHImage, nibabel.Spm2AnalyzeImage]
)
def test_other_classes_stay(kind):
    image = kind(noise(dtype="int16"), AFFINE)
    expected = voxa.resample(nibabel.Nifti1Image(noise(dtype="int16"), AFFINE), 1.5)
    result = voxa.resample(image, 1.5)
    assert type(result) is kind
    np.testing.assert_allclose(data_of(result), data_of(expected), rtol=0, atol=1)
    np.testing.assert_allclose(result.affine, expected.affine, atol=1e-5)


def test_colours_and_the_other_byte_order():
    pixels = noise((5, 6, 7, 3), "uint8")
    colours = nibabel.Nifti1Image(pixels.view([(name, "u1") for name in "RGB"])[..., 0], np.eye(4))
    assert_same(data_of(voxa.median(colours))["G"], voxa.median(pixels[..., 1]))
    swapped = nibabel.Nifti1Image(noise().astype(">f4"), np.eye(4), nibabel.Nifti1Header(endianness=">"))
    assert_same(data_of(voxa.median(swapped)), voxa.median(noise()))
