import os

import pytest


@pytest.fixture(params=os.environ.get("BACKENDS", "cpu opencl").split())
def backend(request):
    return request.param


@pytest.fixture
def opencl():
    if "opencl" not in os.environ.get("BACKENDS", "opencl"):
        pytest.skip("built without OpenCL")
