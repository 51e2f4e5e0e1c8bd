"""Our fake shares our mistakes, so these tests check against what other people wrote."""

import os
from pathlib import Path

import pytest

INSTALL = "npm install --prefix tests/contract --ignore-scripts --no-package-lock"


def pytest_configure(config):
    config.addinivalue_line("markers", "contract: checks against npm packages that describe or imitate GitHub")


@pytest.fixture(scope="session")
def node_modules():
    folder = Path(__file__).with_name("node_modules")
    if not folder.is_dir():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up(f"The contract packages are missing. Run: {INSTALL}")
    return folder
