"""Install the oldest release of each dependency that pyproject.toml allows, and work with them.

Usage: python tests/check_lower_bounds.py UV
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = """
import warnings
from pathlib import Path

import distributed
import numerosity

trials = numerosity.simulate("exp2", "trials.csv", participants=4, between="group=a,b")
trials.to_parquet("trials.parquet")
trials.to_excel("trials.xlsx", index=False)
Path("trials.txt").write_bytes(trials.assign(participant="Zoë " + trials.participant).to_csv().encode("cp1252"))
for file in ("trials.parquet", "trials.xlsx", "trials.txt"):
    assert numerosity.check(file).trials.n_trials == len(trials), file

with warnings.catch_warnings(action="ignore", category=numerosity.ConvergenceWarning):
    short = numerosity.fit("trials.csv", model="weber", sampler="nuts", budget=40)
assert short.summary["mean"].notna().any()
assert numerosity.fit("trials.csv", "fit", effect="a ~ group").converged
assert "The fit converged" in Path("fit/report.html").read_text()
assert numerosity.load("fit").to_arviz(thin=50).log_likelihood.sizes["trial"] == len(trials)
"""


def run(*words, **options):
    subprocess.run([str(word) for word in words], check=True, **options)


def main(uv):
    with tempfile.TemporaryDirectory() as name:
        environment = Path(name) / "environment"
        install = (uv, "pip", "install", "--quiet", "--python", environment)
        run(uv, "venv", "--quiet", "--python", sys.executable, environment)
        run(*install, "--resolution", "lowest-direct", "-r", ROOT / "pyproject.toml", "--extra", "cluster")
        run(*install, "openpyxl")
        run(*install, "--no-deps", ROOT)
        run(environment / "bin/python", "-c", WORK, cwd=name, env=os.environ | {"NUMEROSITY_CACHE": f"{name}/cache"})
        run(environment / "bin/numerosity", "fit", "--help", stdout=subprocess.DEVNULL)
    print("The lower bounds hold.")


if __name__ == "__main__":
    main(*sys.argv[1:])
