"""Install the package outside the checkout and fit with it, as a user with no compiler would.

Usage: python tests/check_installed.py UV wheel|git
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
EVERY_MODULE = """
import importlib, pkgutil, numerosity
for module in pkgutil.walk_packages(numerosity.__path__, "numerosity."):
    importlib.import_module(module.name)
for name in numerosity.__all__:
    getattr(numerosity, name)
"""


def run(*words, **options):
    subprocess.run([str(word) for word in words], check=True, **options)


def main(uv, source):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        environment, work = folder / "environment", folder / "work"
        target = f"git+{ROOT.as_uri()}"
        if source == "wheel":
            run(uv, "build", "--quiet", "--python", sys.executable, "--out-dir", folder / "dist", ROOT)
            target = next((folder / "dist").glob("*.whl"))
        run(uv, "venv", "--quiet", "--python", sys.executable, environment)
        run(uv, "pip", "install", "--quiet", "--python", environment, "--constraint", ROOT / "constraints.txt", target)
        installed = next(environment.glob("lib/*/site-packages/numerosity"))
        missing = [
            path
            for path in (ROOT / "pipeline").rglob("*.py")
            if not (installed / path.relative_to(ROOT / "pipeline")).exists()
        ]
        assert not missing, f"not in the package: {missing}"
        before = set(installed.rglob("*"))

        work.mkdir()
        for module in ("models", "pipeline", "data"):
            (work / f"{module}.py").write_text("raise RuntimeError('a file of the user was imported')\n")
        variables = os.environ | {"PATH": str(environment / "bin"), "PYTHONDONTWRITEBYTECODE": "1"}
        assert not any(shutil.which(compiler, path=variables["PATH"]) for compiler in ("cc", "gcc", "g++", "clang++"))
        for words in (
            ("python", "-c", EVERY_MODULE),
            ("numerosity", "simulate", "exp2", "--participants", "8", "--out", "trials.csv"),
            ("numerosity", "fit", "trials.csv", "--out", "fit"),
        ):
            run(*words, cwd=work, env=variables)
        assert json.loads((work / "fit/run.json").read_text())["converged"]
        assert "The fit converged" in (work / "fit/report.html").read_text()
        assert set(installed.rglob("*")) == before, "a run wrote into the installation, which may be read-only"
    print(f"Installed from {source}: the fit ran through to its report.")


if __name__ == "__main__":
    main(*sys.argv[1:])
