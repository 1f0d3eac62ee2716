"""The plug-in in a program that does not link Voxa, as `voxa run` starts it."""

import os
import signal
import subprocess

import pytest

ALWAYS = ["libvoxa_factory", "libvoxa_plugin"]


def mean_of(pixel):
    return f"N3itk15MeanImageFilterINS_5ImageI{pixel}Lj2EEES2_EE"


def run(*arguments, **variables):
    command = ["voxa", "run", *arguments]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables, check=False)


def ask_for(*classes, **variables):
    done = run(os.environ["PLUGIN_USER"], *classes, **variables)
    assert done.returncode == 0, done.stderr
    return done.stdout.split(), done.stderr


def test_a_program_loads_only_the_shards_that_it_asks_for():
    assert ask_for("N3itk5ImageIfLj2EEE", "", "N9") == (["none"] * 3 + ALWAYS, "")
    assert ask_for(mean_of("f")) == (["made", "libvoxa", *ALWAYS, "libvoxa_shard_windows_float_2"], "")


def test_the_summary_names_the_classes_that_it_has_in_other_types():
    printed, log = ask_for(mean_of("l"), "N3itk5ImageIfLj2EEE", VOXA_LOG="1")
    assert printed == ["none", "none", *ALWAYS]
    assert log.splitlines() == [
        "voxa: the program asked for no class that the plug-in has",
        "voxa: the plug-in has these in other types only:",
        "  itk::MeanImageFilter<itk::Image<long, 2u>, itk::Image<long, 2u> >",
    ]


def test_the_summary_counts_the_runs(tmp_path):
    (tmp_path / "in.nrrd").write_text(
        "NRRD0004\ntype: float\ndimension: 2\nsizes: 2 2\nencoding: text\n\n1 2 3 4\n"
    )
    command = f"voxa -q -i {tmp_path}/in.nrrd -o {tmp_path}/out.nrrd --backend cpu median median"
    log = run(*command.split(), VOXA_LOG="1").stderr
    assert "voxa: these ran on Voxa:\n  median on CPU: 2 runs" in log


def test_the_program_gets_its_arguments_and_gives_its_status():
    script = 'echo "$1|$ITK_AUTOLOAD_PATH"; exit 7'
    done = run("--", "sh", "-c", script, "sh", "--help me", ITK_AUTOLOAD_PATH="/others")
    assert (done.returncode, done.stdout) == (7, f"--help me|{os.environ['PLUGIN_FOLDER']}:/others\n")
    assert run("sh", "-c", "kill -PIPE $$").returncode == -signal.SIGPIPE


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 2, "voxa run PROGRAM"),
        (["--"], 2, "voxa run PROGRAM"),
        (["no-such-program"], 127, "cannot run no-such"),
    ],
)
def test_wrong_usage(arguments, status, message):
    done = run(*arguments)
    assert done.returncode == status and message in done.stderr
