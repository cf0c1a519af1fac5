"""What the tests of installing share. LARCH_BUILD names the build folder."""
import os
import subprocess
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def build():
    return Path(os.environ["LARCH_BUILD"])


@pytest.fixture(scope="session")
def source():
    return Path(__file__).parents[2]


@pytest.fixture
def run(tmp_path):
    """Runs a command in the test's folder, with more variables, and gives what it printed."""
    def run(*words, **variables):
        inherited = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        environment = inherited | {name: str(value) for name, value in variables.items()}
        result = subprocess.run(words, cwd=tmp_path, env=environment, text=True, stdout=subprocess.PIPE,
                                stderr=subprocess.STDOUT)
        assert result.returncode == 0, result.stdout
        return result.stdout
    return run
