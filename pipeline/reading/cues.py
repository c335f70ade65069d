"""The visual cues of a display of dots, and the size and spacing of DeWind, Adams, Platt & Brannon (2015)."""

import numpy as np
import pandas as pd

# Each is the log of its cue's total, plus the log of that cue for each item.
DERIVED_FROM = {"size": "area", "spacing": "hull"}
CUES = ("area", "area_2", "hull", "hull_2")
OFFER = (
    "The displays have an area and a hull. To correct for these cues, give --effect 'gain ~ log(hull) + log(area)', "
    "or --effect 'gain ~ size + spacing' for the size and spacing of DeWind et al. (2015)."
)


def twin(name: str) -> str:
    """The column that holds the second display's own value."""
    return f"{name}_2"


def derive(cue: pd.Series, numerosity: pd.Series) -> pd.Series:
    return np.log(cue) + np.log(cue / numerosity)
