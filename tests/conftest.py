import pytest

from debara_blender.engine.engine import Engine


@pytest.fixture(scope="session")
def engine():
    return Engine(device="cpu")
