"""Makes the fuzzer's seeds: python make_seeds.py FOLDER. The command must be on the path.

The tests of files make every kind that Voxa knows, so this runs them and takes each small file that they give
to the command, with the files that go with it. Fuzzer.cpp describes how several files make one seed.
"""

import hashlib
import sys
from pathlib import Path

import pytest

LARGEST = 32 << 10
MOST_FILES = 8
TARGETS = {
    "matlab-transforms": (".mat",),
    "metaimage": (".mha", ".mhd"),
    "nifti": (".nii",),
    "nifti-gzip": (".nii.gz",),
    "nifti-pair": (".hdr",),
    "nrrd": (".nrrd", ".nhdr"),
    "png": (".png",),
    "text-transforms": (".tfm", ".txt"),
    "tiff": (".tif", ".tiff"),
}
NAMESAKES = (".bval", ".bvec", ".json", ".img")


def small_files(folder):
    files = [path for path in sorted(folder.iterdir()) if path.is_file() and path.stat().st_size <= LARGEST]
    return {path.name: path.read_bytes() for path in files}


def seed_of(path):
    """Returns the target, the first file's bytes and the other files; or None."""
    if path.is_dir():
        slices = list(small_files(path).values())[:MOST_FILES]
        return slices and ("dicom", slices[0], {f"{n}.dcm": data for n, data in enumerate(slices[1:])})
    files = small_files(path.parent)
    if path.name not in files:
        return None
    data = files.pop(path.name)
    target = next((name for name, endings in TARGETS.items() if path.name.lower().endswith(endings)), "dicom")
    stem = path.name.split(".")[0]
    others = {f"image{ending}": files[stem + ending] for ending in NAMESAKES if stem + ending in files}
    if target in ("nrrd", "metaimage"):
        named = [name for name in files if name.encode(errors="replace") in data or b"%" in data[:300]]
        others |= {name: files[name] for name in named[:MOST_FILES]}
    return "sidecars" if target == "nifti" and others else target, data, others


class Collector:
    """A plug-in for pytest."""

    def __init__(self, folder):
        self.folder = folder

    def keep(self, target, data, others):
        seed = data + b"".join(
            f"\n--file {name}\n".encode(errors="replace") + others[name] for name in others
        )
        (self.folder / target).mkdir(parents=True, exist_ok=True)
        (self.folder / target / hashlib.sha1(seed).hexdigest()).write_bytes(seed)

    @pytest.fixture(autouse=True)
    def watch(self, command):
        run = command.run

        def keep_and_run(*arguments, **options):
            for path in {Path(str(argument)) for argument in arguments}:
                if path.exists() and (seed := seed_of(path)):
                    self.keep(*seed)
            if "--expression" in arguments:
                self.keep("expression", arguments[arguments.index("--expression") + 1].encode(), {})
            return run(*arguments, **options)

        command.run = keep_and_run


if __name__ == "__main__":
    tests = Path(__file__).parents[1] / "Formats"
    collector = Collector(Path(sys.argv[1]).absolute())
    sys.exit(pytest.main(["-q", "-p", "no:cacheprovider", str(tests), *sys.argv[2:]], plugins=[collector]))
