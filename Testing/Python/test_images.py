"""SimpleITK and ITK images come back as the same kind, with their geometry."""

import gc
import pickle

import itk
import numpy as np
import pytest
import SimpleITK as sitk
from support import OBLIQUE, assert_same, noise

import voxa


@pytest.mark.parametrize("shape", [(6, 7, 3), (5, 6, 7, 2)])
def test_simpleitk_vectors_are_filtered_by_component(shape):
    pixels = noise(shape, "uint8")
    image = sitk.GetImageFromArray(pixels, isVector=True)
    radius = (2, 0, 1)[: len(shape) - 1]
    result = voxa.median(image, radius)
    assert (result.GetPixelID(), result.GetSize()) == (image.GetPixelID(), image.GetSize())
    assert_same(sitk.GetArrayFromImage(result), voxa.median(pixels, radius[::-1], channel_axis=-1))
    expected = sitk.GetArrayFromImage(sitk.GradientRecursiveGaussian(image))
    np.testing.assert_allclose(sitk.GetArrayFromImage(voxa.gaussian_gradient(image)), expected, atol=255e-5)


def test_a_series_of_volumes():
    pixels = noise((2, 5, 6, 7))
    image = sitk.GetImageFromArray(pixels, isVector=False)
    image.SetSpacing((0.5, 1, 2, 30))
    with pytest.raises(ValueError, match="channel_axis"):
        voxa.gaussian(image)
    result = voxa.gaussian(image, channel_axis=3)
    assert result.GetSpacing() == image.GetSpacing()
    assert_same(sitk.GetArrayFromImage(result), voxa.gaussian(pixels, spacing=(2, 1, 0.5), channel_axis=0))


def oblique_itk_image():
    image = itk.image_from_array(noise(dtype="int16"))
    image.SetRegions(itk.ImageRegion[3]((4, -2, 9), itk.size(image)))
    image.SetSpacing((0.5, 1.0, 2.0))
    image.SetOrigin((1.5, -2.0, 30.0))
    image.SetDirection(itk.matrix_from_array(np.reshape(OBLIQUE, (3, 3))))
    return image


@pytest.mark.parametrize(
    "smooth",
    [voxa.gaussian, lambda image: pickle.loads(pickle.dumps(voxa.gaussian(voxa.to_device(image)))).to_host()],
    ids=["directly", "through a pickled DeviceImage"],
)
def test_itk_images_keep_their_type_and_geometry(smooth):
    image = oblique_itk_image()
    result = smooth(image)
    assert type(result) is type(image)
    for fact in ("GetBufferedRegion", "GetLargestPossibleRegion", "GetSpacing", "GetOrigin", "GetDirection"):
        assert getattr(result, fact)() == getattr(image, fact)()
    assert_same(itk.array_from_image(result), voxa.gaussian(noise(dtype="int16"), spacing=(2, 1, 0.5)))


def test_itk_results_of_another_type():
    image = oblique_itk_image()
    assert type(voxa.threshold(image, 9)) is itk.Image[itk.UC, 3]
    assert type(voxa.laplacian(image)) is itk.Image[itk.F, 3]
    hessian = voxa.hessian(image)
    assert (type(hessian), hessian.GetNumberOfComponentsPerPixel()) == (itk.VectorImage[itk.F, 3], 6)


@pytest.mark.parametrize(
    ("kind", "dtype"),
    [
        (lambda: itk.Image[itk.RGBPixel[itk.UC], 3], "uint8"),
        (lambda: itk.Image[itk.Vector[itk.F, 3], 3], "float32"),
        (lambda: itk.VectorImage[itk.F, 3], "float32"),
    ],
    ids=["RGB", "Vector", "VectorImage"],
)
def test_itk_vectors_are_filtered_by_component(kind, dtype):
    pixels = noise((5, 6, 7, 3), dtype)
    result = voxa.mean(itk.image_from_array(pixels, ttype=kind()), (2, 1, 0))
    assert type(result) is kind()
    assert_same(itk.array_from_image(result), voxa.mean(pixels, (0, 1, 2), channel_axis=-1))


def test_an_itk_result_outlives_its_python_object():
    holder = itk.ImageDuplicator.New(voxa.mean(itk.image_from_array(np.full((80, 80, 80), 5, "float32"))))
    gc.collect()
    voxa.mean(np.zeros((80, 80, 80), "float32"))
    holder.Update()
    assert (itk.array_from_image(holder.GetOutput()) == 5).all()


def test_images_without_pixels():
    unallocated = itk.Image[itk.F, 3].New()
    unallocated.SetRegions((4, 4, 4))
    for image in (sitk.Image(), itk.Image[itk.F, 3].New(), unallocated):
        with pytest.raises(ValueError, match="image has no pixels"):
            voxa.mean(image)


def test_an_image_has_its_own_spacing():
    with pytest.raises(ValueError, match="spacing describes an array"):
        voxa.gaussian(sitk.Image(4, 4, sitk.sitkUInt8), spacing=2)
