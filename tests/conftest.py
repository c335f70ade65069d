import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=25)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def tests_folder():
    return Path(__file__).parent


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("NUMEROSITY_REAL_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("NUMEROSITY_REAL_DATA does not name a folder")
    return Path(folder)


@pytest.fixture(scope="session")
def command():
    """Run the command line in a process of its own."""

    def run(*arguments, **options):
        words = [sys.executable, "-m", "numerosity", *map(str, arguments)]
        return subprocess.run(words, capture_output=True, encoding="utf-8", check=False, **options)

    return run
