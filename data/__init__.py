"""Small published tables; README.md beside them gives their sources."""

from pathlib import Path

FOLDER = Path(__file__).parent
JEVONS = FOLDER / "jevons_1871.csv"
GARCIA = FOLDER / "garcia_2023.csv"
HUMAN_MEANS = FOLDER / "human_means.csv"
FIGURE_2 = FOLDER / "figure2_error_rates.csv"
