"""Version 0.1.0, installed beside this one for timing."""

import os
import shutil
import sys

from common import measure
from stopwatch import ROOT

COMMIT = "f48f24e"


def earlier_command(folder):
    """The command of the checkout in `folder`, which is first made and installed if it is not there."""
    if not folder.exists():
        print(f"Installing commit {COMMIT} in {folder}.", file=sys.stderr)
        measure(["git", "clone", "--shared", "--no-checkout", ROOT, folder])
        measure(["git", "-C", folder, "checkout", "--detach", COMMIT])
    if not measure(["git", "-C", folder, "rev-parse", "HEAD"]).output.startswith(COMMIT):
        sys.exit(f"{folder} is not a checkout of commit {COMMIT}.")
    python = folder / ".venv" / "bin" / "python"
    if not python.exists():
        # It takes the first Python that it finds, and a fair race needs ours.
        variables = os.environ | {"PATH": f"{sys.base_prefix}/bin{os.pathsep}{os.environ['PATH']}"}
        measure(["make", "-C", folder, "install", f"UV={shutil.which('uv') or ROOT / '.tools/bin/uv'}"], env=variables)
    return [python, "-m", "numerosity"]
