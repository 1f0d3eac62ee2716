"""voxa.read, voxa.write and voxa.Image."""

import concurrent.futures
import copy
import gzip
import pickle
import shutil
import subprocess
from pathlib import Path

import nibabel
import nrrd
import numpy as np
import PIL.Image
import pytest
import SimpleITK as sitk
import tifffile
from support import OBLIQUE, VOLUME_FILTERS, assert_same, noise, some_arguments

import voxa


def inflated(path):
    """ISA-L does not always deflate the same data to the same bytes."""
    header, magic, data = Path(path).read_bytes().partition(b"\x1f\x8b\x08\0\0\0\0\0")
    return header + gzip.decompress(magic + data)


VOLUME_FORMATS = ["nii", "nii.gz", "nrrd", "nhdr", "mha", "mhd"]
TYPES = ["uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float32", "float64"]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def oblique(pixels, **arguments):
    geometry = {"spacing": (0.5, 1.25, 2), "origin": (-3, 4, 50), "direction": OBLIQUE, "unit": "mm"}
    return voxa.Image(pixels, **geometry | arguments)


def assert_same_image(actual, expected):
    assert_same(actual.array, expected.array)
    assert (actual.axes, actual.is_labels) == (expected.axes, expected.is_labels)
    for name in ("spacing", "origin", "direction"):
        np.testing.assert_allclose(getattr(actual, name), getattr(expected, name), rtol=0, atol=1e-5)


@pytest.mark.parametrize("extension", VOLUME_FORMATS)
def test_files_mean_what_they_do_to_simpleitk(extension):
    image = oblique(noise(dtype="int16"))
    voxa.write(image, Path(f"ours.{extension}"))
    theirs = sitk.ReadImage(f"ours.{extension}")
    assert_same(sitk.GetArrayFromImage(theirs), image.array)
    found = (*theirs.GetSpacing(), *theirs.GetOrigin(), *theirs.GetDirection())
    np.testing.assert_allclose(found, (0.5, 1.25, 2, -3, 4, 50, *OBLIQUE), rtol=0, atol=1e-5)
    sitk.WriteImage(theirs, f"theirs.{extension}")
    assert_same_image(voxa.read(f"theirs.{extension}"), image)


@pytest.mark.parametrize("extension", VOLUME_FORMATS)
def test_a_round_trip_keeps_any_layout(extension):
    layouts = ["y x", "z y x", "time z y x", "z y x vector", "y x RGB-color", "z y x 3D-symmetric-matrix"]
    for seed in range(18):
        random = np.random.default_rng(seed)
        axes = layouts[seed % len(layouts)].split()
        shape = [
            {"vector": 3, "RGB-color": 3, "3D-symmetric-matrix": 6}.get(a, random.integers(2, 6))
            for a in axes
        ]
        pixels = random.integers(0, 100, shape).astype(
            "uint8" if "RGB-color" in axes else random.choice(TYPES)
        )
        dimension = 3 if "z" in axes else 2
        image = voxa.Image(
            np.asfortranarray(pixels) if seed % 4 == 0 else pixels,
            axes=axes,
            spacing=random.uniform(0.1, 3, dimension),
            origin=random.uniform(-9, 9, dimension),
            direction=np.linalg.qr(random.normal(size=(dimension, dimension)))[0],
            is_labels=seed % 12 == 1,
        )
        image.time_unit = "s"
        voxa.write(image, f"{seed}.{extension}")
        assert_same_image(voxa.read(f"{seed}.{extension}"), image)


def test_metadata_follows_a_step_and_may_be_edited():
    nrrd.write("in.nrrd", noise(), {"content": "a scan", "site": "here", "gone": "1"}, index_order="C")
    image = voxa.median(voxa.read("in.nrrd"))
    assert image.header["description"] == "a scan"
    del image.metadata["gone"]
    image.metadata["note"] = "two\nlines, in Zürich"
    image.spacing = (2, 3, 4)
    image.array[0] = 9
    voxa.write(image, "out.nrrd")
    again = voxa.read("out.nrrd")
    assert (again.metadata, again.spacing) == (image.metadata, (2, 3, 4))
    assert set(again.metadata) == {"site", "note"} and (again.array[0] == 9).all()
    with pytest.warns(RuntimeWarning, match="NIfTI cannot hold.*note"):
        voxa.write(image, "out.nii")


def test_a_series_keeps_its_timing_and_gradients():
    image = oblique(noise((3, 5, 6, 7)), axes=("time", "z", "y", "x"))
    image.time_step, image.time_unit = 2.5, "s"
    image.b_values, image.b_vectors = [0, 1000, 2000], [[0, 0, 0], [1, 0, 0], [0, 0.6, 0.8]]
    voxa.write(voxa.gaussian(image), "dwi.nii.gz")
    assert nibabel.load("dwi.nii.gz").header.get_zooms()[3] == 2.5
    assert np.loadtxt("dwi.bval").tolist() == [0, 1000, 2000]
    again = voxa.read("dwi.nii.gz")
    assert_same(again.array, voxa.gaussian(image.array, spacing=(2, 1.25, 0.5), channel_axis=0))
    np.testing.assert_allclose(again.b_vectors, image.b_vectors, atol=1e-6)
    with pytest.raises(ValueError, match="diffusion gradients"):
        voxa.resample(again, like=voxa.Image(noise()))


def test_a_segments_extent_follows_its_pixels():
    labels = np.pad(np.full((2, 2, 2), 5, "uint8"), 3)
    keys = {"Segment0_LabelValue": "5", "Segment0_Layer": "0", "Segment0_Extent": "2 5 2 5 2 5"}
    nrrd.write("in.seg.nrrd", labels, keys)
    image = voxa.read("in.seg.nrrd")
    assert voxa.resample(image, 0.5).metadata["Segment0_Extent"] == "6 9 6 9 6 9"
    assert voxa.gaussian(image).metadata == {}
    voxa.write(image, "same.seg.nrrd")
    image.array[7, 3, 3] = 5
    voxa.write(image, "painted.seg.nrrd")
    extents = [nrrd.read_header(f"{name}.seg.nrrd")["Segment0_Extent"] for name in ("same", "painted")]
    assert extents == ["2 5 2 5 2 5", "3 4 3 4 3 7"]


def test_a_second_image_is_converted_to_the_firsts_unit():
    image = voxa.Image(noise(), spacing=100, unit="micron")
    shifts = np.broadcast_to(np.float32([0.1, 0, 0]), (11, 14, 17, 3))
    field = voxa.Image(shifts, axes=(*"zyx", "vector"), spacing=0.1, unit="mm")
    warped = voxa.warp(image, field)
    assert warped.unit == "micron" and warped.spacing == pytest.approx((100,) * 3)
    np.testing.assert_allclose(warped.array[..., :-1], image.array[..., 1:], atol=1e-3)


@pytest.mark.parametrize("extension", ["nii", "nrrd", "mha", "tif", "png"])
def test_a_pickled_image_writes_the_same_file(extension):
    source = nibabel.Nifti1Image(noise(), np.diag([2, 3, 4, 1]))
    source.header.extensions.append(nibabel.nifti1.Nifti1Extension(6, b"\xff\0 bytes"))
    source.to_filename("in.nii")
    nrrd.write("in.nrrd", noise(), {"content": "a scan", "labels": ["a", "b", "c"], "key": "value"})
    Path("in.mha").write_bytes(
        b"NDims = 2\nDimSize = 2 1\nID = 7\nElementType = MET_UCHAR\nElementDataFile = LOCAL\nab"
    )
    tifffile.imwrite("in.tif", noise(), imagej=True, metadata={"axes": "ZYX", "Info": "a scan"})
    PIL.Image.fromarray(noise((4, 5), "uint8")).save("in.png", dpi=(300, 300))
    image = voxa.read(f"in.{extension}")
    for name, version in {
        "a": image,
        "b": pickle.loads(pickle.dumps(image)),
        "c": copy.deepcopy(image),
    }.items():
        voxa.write(version, f"{name}.{extension}")
        assert version.header == image.header != {}
        assert inflated(f"{name}.{extension}") == inflated(f"a.{extension}")


def test_threads_read_and_write_at_once():
    def copy_through_a_file(index):
        name = f"{index}.{VOLUME_FORMATS[index % 6]}"
        voxa.write(oblique(noise(seed=index)), name)
        return voxa.read(name).array

    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        for index, pixels in enumerate(pool.map(copy_through_a_file, range(36))):
            assert_same(pixels, noise(seed=index))


def test_writing_spares_the_files_that_the_image_came_from():
    voxa.write(voxa.Image(noise()), "a.mhd", compress=False)
    Path("a.nhdr").write_text(
        "NRRD0004\ntype: float\ndimension: 3\nsizes: 17 14 11\n"
        "endian: little\nencoding: raw\ndata file: a.raw\n"
    )
    smooth = voxa.mean(voxa.read("a.nhdr"))
    voxa.write(smooth, "a.mhd", compress=False)
    assert_same(voxa.read("a.mhd").array, smooth.array)
    assert_same(voxa.read("a.nhdr").array, noise())


def test_a_replaced_file_keeps_its_mode_and_survives_a_failure():
    voxa.write(voxa.Image(noise()), "a.nii")
    Path("a.nii").chmod(0o640)
    image = voxa.mean(voxa.read("a.nii"))
    voxa.write(image, "a.nii")
    image.spacing = 0
    with pytest.raises(ValueError, match="spacing"):
        voxa.write(image, "a.nii")
    assert Path("a.nii").stat().st_mode & 0o777 == 0o640 and list(Path().iterdir()) == [Path("a.nii")]
    assert_same(voxa.read("a.nii").array, image.array)


def test_errors_name_their_cause():
    voxa.write(voxa.Image(noise()), "a.nii")
    Path("cut.nii").write_bytes(Path("a.nii").read_bytes()[:-9])
    Path("sub").mkdir()
    Path("sub/b.mhd").write_text(
        "NDims = 2\nDimSize = 2 2\nElementType = MET_UCHAR\nElementDataFile = ../a.nii\n"
    )
    image = voxa.Image(noise())
    for call, error, words in [
        (lambda: voxa.read("absent.nii"), FileNotFoundError, "absent.nii"),
        (lambda: voxa.read("cut.nii"), OSError, "cut.nii: it is truncated"),
        (lambda: voxa.read("sub/b.mhd"), OSError, "allow_outside_data=True"),
        (lambda: voxa.write(image, "a.jpg"), ValueError, "must end in one of"),
        (lambda: voxa.write(image, "a.png"), ValueError, "PNG cannot hold"),
        (lambda: voxa.write(image, "absent/a.nii"), OSError, "absent"),
        (lambda: voxa.write(noise(), "b.nii"), TypeError, "voxa.Image"),
        (lambda: voxa.Image(noise((2, 3, 4, 5))), ValueError, "axes="),
        (lambda: voxa.Image(noise(), axes="xyz"), ValueError, "then z, y and x"),
        (lambda: voxa.Image(noise(), direction=np.ones((3, 3))), ValueError, "direction"),
        (lambda: voxa.Image(noise().astype(complex)), TypeError, "complex"),
        (lambda: voxa.mean(image, spacing=2), ValueError, "has its own"),
    ]:
        with pytest.raises(error, match=words):
            call()


@pytest.mark.skipif(shutil.which("voxa") is None, reason="built without the command")
@pytest.mark.filterwarnings("ignore:cast clamped")
@pytest.mark.parametrize("name", VOLUME_FILTERS)
def test_the_command_and_python_agree(name):
    """On three types for each step, which between them meet every type with each kind of step."""
    arguments = some_arguments(name) | ({"to": "int8"} if name == "cast" else {})
    options = []
    for key, value in arguments.items():
        text = ",".join(map(str, np.ravel(value)))
        if key in ("fixed", "field", "mask", "reference"):
            arguments[key] = oblique(value, axes=("z", "y", "x", "vector")[: value.ndim])
            voxa.write(arguments[key], text := f"{key}.nrrd")
        option = "--" + key.replace("new_", "").replace("_", "-")
        options.append(option if value is True else f"{option}={text}")
    types = (
        TYPES if name in ("resample", "gaussian", "cast") else np.roll(TYPES, VOLUME_FILTERS.index(name))[::4]
    )
    for dtype in ["uint8"] if name in ("fast_corners", "match_histogram") else types:
        voxa.write(oblique(noise(dtype=dtype) // 8), "in.nrrd")
        for exact in ([], ["--itk-exact"]):
            command = ["voxa", "-q", "-i", "in.nrrd", "-o", "command.nrrd", "--backend", "cpu", *exact]
            subprocess.run([*command, name.replace("_", "-"), *options], check=True)
            result = getattr(voxa, name)(
                voxa.read("in.nrrd"), **arguments, backend="cpu", itk_exact=bool(exact)
            )
            voxa.write(result, "python.nrrd")
            assert inflated("python.nrrd") == inflated("command.nrrd"), (dtype, exact)


def test_a_palette_image_is_labels_until_a_step_blends_it():
    picture = PIL.Image.frombytes("P", (3, 3), bytes([1, 2, 3] * 3))
    picture.putpalette([0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255])
    picture.save("in.png")
    image = voxa.read("in.png")
    with pytest.warns(RuntimeWarning, match="PNG cannot hold the origin"):
        voxa.write(voxa.resample(voxa.median(image), 0.5), "out.png")
    with PIL.Image.open("out.png") as result:
        assert np.asarray(result)[0].tolist() == [1, 1, 2, 2, 3, 3]
        assert result.getpalette()[:12] == picture.getpalette()
    colours = np.asarray(picture.convert("RGB"))
    assert_same(voxa.mean(image).array, voxa.mean(colours, channel_axis=2))


def test_a_stacks_channels_are_filtered_apart():
    pixels = noise((2, 4, 3, 5, 6), "uint16")
    tifffile.imwrite("in.tif", pixels, imagej=True, metadata={"axes": "TZCYX", "spacing": 2, "unit": "um"})
    voxa.write(voxa.gaussian(voxa.read("in.tif")), "out.tif")
    assert_same(tifffile.imread("out.tif"), voxa.gaussian(pixels, spacing=(2, 1, 1), channel_axis=(0, 2)))
