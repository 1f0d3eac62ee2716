"""The plug-in in a process that holds both Voxa's shared ITK and the copy that SimpleITK has built in."""

import os
import subprocess
import sys

import pytest

WITH_VOXA = "import voxa; print(voxa.mean(np.full((8, 8), 3, 'f')).max())"
WITH_SIMPLEITK = "import SimpleITK as sitk; print(sitk.Mean(sitk.Image(8, 8, sitk.sitkFloat32) + 5)[4, 4])"


@pytest.mark.parametrize(
    ("lines", "printed"),
    [
        (["import voxa", WITH_SIMPLEITK, WITH_VOXA], "5.0 3.0"),
        ([WITH_VOXA, WITH_SIMPLEITK], "3.0 5.0"),
        ([WITH_SIMPLEITK, WITH_VOXA], "5.0 3.0"),
    ],
)
def test_both_run(lines, printed, monkeypatch):
    monkeypatch.setenv("ITK_AUTOLOAD_PATH", os.environ["PLUGIN_FOLDER"])
    is_loaded = "print('libvoxa_factory' in open('/proc/self/maps').read())"
    code = "\n".join(["import numpy as np", *lines, is_loaded])
    done = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, timeout=120, check=False
    )
    assert (done.returncode, done.stdout.split()) == (0, [*printed.split(), "True"]), done.stderr
    assert "another copy of ITK asked for it" in done.stderr
