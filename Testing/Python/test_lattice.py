"""crop, pad and reorient leave every voxel where it is in space."""

import itertools

import dask.array as da
import nibabel
import numpy as np
import pytest
from support import OBLIQUE, assert_same, noise

import voxa

AFFINE = nibabel.affines.from_matvec(np.reshape(OBLIQUE, (3, 3)) * (0.5, 1.25, 2), (-3, 4, 50))


def check(actual, expected):
    assert_same(np.asanyarray(actual.dataobj), np.asanyarray(expected.dataobj))
    np.testing.assert_allclose(actual.affine, expected.affine, atol=1e-5)


def test_crop(backend):
    image = nibabel.Nifti1Image(noise((11, 14, 17, 2), "int16"), AFFINE)
    check(voxa.crop(image, start=(1, 2, 3), size=(4, 5, 6), backend=backend), image.slicer[1:5, 2:7, 3:9])
    check(voxa.crop(image, size=(5, 14, 1), backend=backend), image.slicer[3:8, :, 8:9])
    mask = np.zeros(image.shape[:3], "uint8")
    mask[1, 9, 5] = mask[4, 6, 7] = 3
    cropped = voxa.crop(image, to=nibabel.Nifti1Image(mask, AFFINE), margin=2, backend=backend)
    check(cropped, image.slicer[0:7, 4:12, 3:10])


def test_pad(backend):
    image = nibabel.Nifti1Image(noise(dtype="int16"), AFFINE)
    padded = voxa.pad(image, 1, before=(0, 2, 4), fill=-5, backend=backend)
    assert_same(
        np.asanyarray(padded.dataobj), np.pad(image.dataobj, [(1, 1), (3, 1), (5, 1)], constant_values=-5)
    )
    check(padded.slicer[1:-1, 3:-1, 5:-1], image)
    assert voxa.pad(image, size=16, backend=backend).shape == (16, 16, 17)


def test_arrays_and_dask_arrays():
    pixels = noise()
    for make in (np.asarray, np.asfortranarray, voxa.to_device, lambda array: da.from_array(array, 5)):
        assert_same(np.asarray(voxa.crop(make(pixels), start=(1, 2, 3), size=6)), pixels[1:7, 2:8, 3:9])
        assert_same(np.asarray(voxa.pad(make(pixels), (7, 0, 2))), np.pad(pixels, [(7, 7), (0, 0), (2, 2)]))


def test_what_is_refused():
    for call, words in [
        (lambda: voxa.crop(noise()), "give a box"),
        (lambda: voxa.crop(noise(), start=(0, 0, 9), size=9), "where the image has 17 pixels"),
        (lambda: voxa.crop(noise(), to=noise() < 0), "empty"),
        (lambda: voxa.pad(noise(), 10**8), "more than"),
        (lambda: voxa.reorient(noise()), "no orientation"),
        (lambda: voxa.reorient(voxa.Image(noise()), "RAR"), "one of R and L"),
    ]:
        with pytest.raises(ValueError, match=words):
            call()


def test_reorient_is_nibabels(backend):
    image = nibabel.Nifti1Image(noise((5, 6, 7, 2), "int16"), AFFINE)
    orientations = nibabel.orientations
    for pairs in itertools.permutations(["LR", "PA", "IS"]):
        for code in itertools.product(*pairs):
            change = orientations.ornt_transform(
                nibabel.io_orientation(AFFINE), orientations.axcodes2ornt(code)
            )
            check(voxa.reorient(image, "".join(code), backend=backend), image.as_reoriented(change))
    assert nibabel.aff2axcodes(voxa.reorient(image).affine) == ("R", "A", "S")
