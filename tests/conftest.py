import os
import sys

import pytest


@pytest.fixture(scope="session")
def engine():
    from debara_blender.engine.engine import Engine  # the Blender tests run without torch in their process

    return Engine(device="cpu")


def pytest_sessionfinish(session, exitstatus):
    session.config.exit_status = int(exitstatus)


@pytest.hookimpl(trylast=True)
def pytest_unconfigure(config):
    """bpy can hang while Python shuts down, so the process leaves before that."""
    if "bpy" in sys.modules:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(getattr(config, "exit_status", 2))
