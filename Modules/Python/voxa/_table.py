"""The library's table of steps, under Python's names."""

import re

from . import _core

# `spacing` always describes the input.
_RENAMED = {"spacing": "new_spacing", "output-type": "dtype"}

STEPS = {step.name.replace("-", "_"): step for step in _core.steps()}
PARAMETERS = {
    name: {
        _RENAMED.get(parameter.name, parameter.name.replace("-", "_")): parameter
        for parameter in step.parameters
    }
    for name, step in STEPS.items()
}


def in_python_terms(step: str, text: str) -> str:
    """Respells the steps, and the parameters of this one, that a message names."""
    names = {declared.name: name for name, declared in STEPS.items()}
    names |= {parameter.name: name for name, parameter in PARAMETERS[step].items()}
    names |= {"--itk-exact": "itk_exact", "--no-reorient": "no_reorient=True"}
    names |= {"--keep-components": "keep_components=True"}
    return re.sub(r"[\w-]+", lambda word: names.get(word[0], word[0]), text)
