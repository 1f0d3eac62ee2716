"""The accuracy contract, against SimpleITK's filters, with itk in the same process."""

import itk
import numpy as np
import pytest
import SimpleITK as sitk
from support import OBLIQUE, assert_same, noise

import voxa

SPACING = (0.9, 1.1, 1.6)
RADIUS = (2, 1, 3)
SIGMA = (1.5, 1.0, 2.5)
WEIGHTS = np.random.default_rng(2).uniform(-1, 1, (3, 5, 3))
EXACT = 0


def real(image):
    return sitk.Cast(image, sitk.sitkFloat32)


def hessian(image):
    """SimpleITK has no Hessian filter, so this is made of its passes, which differentiate per pixel."""
    entries = []
    for first, second in zip(*np.triu_indices(3), strict=True):
        entry = real(image)
        for axis in range(3):
            entry = sitk.RecursiveGaussian(entry, 1.5, False, int(axis == first) + int(axis == second), axis)
        entries.append(real(entry / (SPACING[first] * SPACING[second])))
    return sitk.Compose(entries)


def correlation(image):
    kernel = sitk.GetImageFromArray(WEIGHTS[::-1, ::-1, ::-1])
    kernel.SetSpacing(SPACING)
    kernel.SetDirection(OBLIQUE)
    return real(sitk.Convolution(sitk.Cast(image, sitk.sitkFloat64), kernel))


# The filter, its arguments, SimpleITK's way, and the largest error of real pixels over the largest input.
CASES = [
    ("mean", {"radius": RADIUS}, lambda image: sitk.Mean(image, RADIUS), 1e-5),
    ("box_mean", {"radius": RADIUS}, lambda image: sitk.BoxMean(image, RADIUS), 1e-5),
    ("gaussian", {"sigma": SIGMA}, lambda image: sitk.DiscreteGaussian(image, np.square(SIGMA), 999), 1e-5),
    ("median", {"radius": RADIUS}, lambda image: sitk.Median(image, RADIUS), EXACT),
    ("dilate", {"radius": RADIUS}, lambda image: sitk.GrayscaleDilate(image, RADIUS), EXACT),
    (
        "erode",
        {"radius": 2, "shape": "box"},
        lambda image: sitk.GrayscaleErode(image, [2] * 3, sitk.sitkBox),
        EXACT,
    ),
    ("opening", {"radius": 2}, lambda image: sitk.GrayscaleMorphologicalOpening(image, [2] * 3), EXACT),
    ("closing", {"radius": 2}, lambda image: sitk.GrayscaleMorphologicalClosing(image, [2] * 3), EXACT),
    ("threshold", {"lower": 50, "upper": 99}, lambda image: sitk.BinaryThreshold(image, 50, 99), EXACT),
    ("clamp", {"lower": 50, "upper": 99}, lambda image: sitk.Clamp(image, image.GetPixelID(), 50, 99), EXACT),
    ("cast", {"to": "uint8"}, lambda image: sitk.Cast(image, sitk.sitkUInt8), EXACT),
    ("shift_scale", {"shift": -3, "scale": 0.7}, lambda image: sitk.ShiftScale(real(image), -3, 0.7), 1e-5),
    ("gradient", {}, lambda image: sitk.Gradient(image, True, True), 1e-5),
    ("gradient_magnitude", {}, sitk.GradientMagnitude, 1e-5),
    ("laplacian", {}, lambda image: sitk.Laplacian(real(image)), 1e-5),
    ("sobel", {}, lambda image: sitk.SobelEdgeDetection(real(image)), 1e-5),
    ("correlate", {"weights": WEIGHTS}, correlation, 1e-5),
    (
        "gaussian_gradient",
        {"sigma": 1.5},
        lambda image: sitk.GradientRecursiveGaussian(image, 1.5, False, True),
        1e-5,
    ),
    (
        "gaussian_gradient_magnitude",
        {"sigma": 1.5},
        lambda image: sitk.GradientMagnitudeRecursiveGaussian(image, 1.5),
        1e-5,
    ),
    ("gaussian_laplacian", {"sigma": 1.5}, lambda image: sitk.LaplacianRecursiveGaussian(image, 1.5), 1e-5),
    (
        "gaussian_derivative",
        {"sigma": 2, "axis": 2},
        lambda image: sitk.RecursiveGaussian(real(image), 2, False, 1, 2),
        1e-5,
    ),
    ("hessian", {"sigma": 1.5}, hessian, 1e-5),
    (
        "gradient_diffusion",
        {"iterations": 10, "time_step": 0.05, "conductance": 2},
        lambda image: sitk.GradientAnisotropicDiffusion(real(image), 0.05, 2, 1, 10),
        1e-4,
    ),
    (
        "curvature_diffusion",
        {"iterations": 10, "time_step": 0.05, "conductance": 2},
        lambda image: sitk.CurvatureAnisotropicDiffusion(real(image), 0.05, 2, 1, 10),
        1e-4,
    ),
    (
        "curvature_flow",
        {"iterations": 10, "time_step": 0.04},
        lambda image: real(sitk.CurvatureFlow(image, 0.04, 10)),
        1e-4,
    ),
]
REAL_CASES = [
    (
        "recursive_gaussian",
        {"sigma": SIGMA},
        lambda image: sitk.SmoothingRecursiveGaussian(image, SIGMA),
        1e-5,
    ),
    ("bilateral", {"domain_sigma": 1, "range_sigma": 40}, lambda image: sitk.Bilateral(image, 1, 40), 1e-5),
]
MASK_CASES = [
    ("binary_dilate", {"radius": RADIUS}, lambda image: sitk.BinaryDilate(image, RADIUS), EXACT),
    (
        "binary_erode",
        {"shape": "cross"},
        lambda image: sitk.BinaryErode(image, [1] * 3, sitk.sitkCross),
        EXACT,
    ),
    ("distance_map", {}, lambda image: sitk.SignedMaurerDistanceMap(image, False, False, True), 1e-5),
]


def oblique(pixels):
    image = sitk.GetImageFromArray(pixels)
    image.SetSpacing(SPACING)
    image.SetOrigin((-7.5, 3.0, 120.25))
    image.SetDirection(OBLIQUE)
    return image


def check(case, image, backend):
    name, arguments, reference, bound = case
    actual = getattr(voxa, name)(image, **arguments, backend=backend, itk_exact=True)
    expected = reference(image)
    assert voxa.last_run().backend == backend
    for fact in ("GetPixelIDTypeAsString", "GetSize", "GetSpacing", "GetOrigin", "GetDirection"):
        assert getattr(actual, fact)() == getattr(expected, fact)()
    ours, theirs = sitk.GetArrayFromImage(actual), sitk.GetArrayFromImage(expected)
    assert theirs.min() < theirs.max()
    if bound == EXACT or theirs.dtype.kind != "f":
        assert_same(ours, theirs)
    else:
        assert np.abs(ours - theirs).max() <= bound * sitk.GetArrayViewFromImage(image).max()


def each(cases):
    return pytest.mark.parametrize("case", cases, ids=lambda case: case[0])


@each(CASES + REAL_CASES)
def test_real_pixels(case, backend):
    check(case, oblique(noise()), backend)


@each(CASES)
def test_integer_pixels(case, backend):
    check(case, oblique(noise(dtype="int16")), backend)


@each(MASK_CASES)
def test_masks(case, backend):
    check(case, oblique((voxa.mean(noise(), 2) > 132).astype("uint8")), backend)


def test_itk_filters_run_between_voxas(backend):
    image = itk.image_from_array(noise(dtype="int16"))
    smooth = voxa.mean(image, RADIUS, backend=backend, itk_exact=True)
    expected = sitk.Mean(sitk.GetImageFromArray(noise(dtype="int16")), RADIUS)
    assert_same(itk.array_from_image(itk.image_duplicator(smooth)), sitk.GetArrayFromImage(expected))
