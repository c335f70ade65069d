"""What each display of each trial brings to the parameters: its exposure, its terms and its cues."""

from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from numerosity.models.kernels.packing import BY_COUNTS, ONE_DISPLAY
from numerosity.models.parameters import GAIN

from .effects import Effect
from .gain import cues_of_displays
from .slots import Slots
from .twins import second_display


class Covariates(NamedTuple):
    displays: np.ndarray  # (trial, display, 1 + term): the duration, and then each term's value
    log_ratio: np.ndarray  # of the numerosities, where a closed form needs it
    cues: np.ndarray  # (cue and display, trial)

    @classmethod
    def of(cls, table: pd.DataFrame, slots: Slots, effects: dict[str, Effect], known_standard: bool) -> Self:
        path = slots.paths[slots.task_numbers(table)]
        displays = np.zeros((len(table), 2, 1 + len(slots.terms)))
        if slots.observer.needs_durations:
            displays[:, :, 0] = table[["duration_s", "duration_2_s"]].fillna(1.0)
        for name in dict.fromkeys(parameter.name for parameter, _ in slots.terms):
            effect = effects[name]
            first = effect.slopes(table)
            second = effect.slopes(second_display(table, effect.twins)) if effect.twins else first
            for place, (parameter, slope) in enumerate(slots.terms, start=1):
                if parameter.name == name:
                    displays[:, 0, place], displays[:, 1, place] = first[slope], second[slope]
        is_single = (path == ONE_DISPLAY) | known_standard
        displays[is_single, 1] = displays[is_single, 0]

        is_closed = path > BY_COUNTS
        log_ratio = np.where(is_closed, np.log(table["numerosity"] / table["numerosity_2"]), 0.0)
        cues = np.zeros((0, 2, len(table)))
        if slots.cues:
            by_name = cues_of_displays(effects[GAIN.name], table, known_standard)
            cues = np.array([by_name[cue] for cue in slots.cues])
            only_ratio = is_closed | (known_standard & (path == BY_COUNTS))
            cues[:, 0] -= cues[:, 1] * only_ratio
            cues[:, 1] *= ~only_ratio
        return cls(displays, log_ratio, cues.reshape(-1, len(table)))

    @property
    def seen_alike(self) -> bool:
        """Whether the two displays of every trial have the same exposure and parameters."""
        return np.array_equal(self.displays[:, 0], self.displays[:, 1])
