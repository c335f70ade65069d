"""The names of columns: ours, and the ones that people give to the same things."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from numerosity.reading.trials import STANDARD_COLUMNS

# Each exposure can be named in three ways, of which a file uses one.
DURATIONS = {
    "duration_s": ("duration_s", "duration_ms", "duration"),
    "duration_2_s": ("duration_2_s", "duration_2_ms", "duration_2"),
}
ROLES = (*STANDARD_COLUMNS, *DURATIONS["duration_s"][1:], *DURATIONS["duration_2_s"][1:], "simulated")
# The first of each marks its task.
TASK_ROLES = {
    "estimation": ("response",),
    "localization": ("change", "correct"),
    "discrimination": ("numerosity_2", "correct", "chose", *DURATIONS["duration_2_s"]),
}

_USUAL_NAMES = {
    "participant": r"(prolific_)?(participant|subject|subj|sub|ppt?|observer|person|worker|vp|[ps](?=_?id))"
    r"_?(id|nr|no|num|number|code|name)?|id",
    "numerosity": r"n|n_?1|num|number|.*(numeros|set_?size|shown|dots|items|n_?value|(correct|true|target)_?n).*",
    "response": r"(?!.*(rt|time))(.*(resp.*(num|keys|text)|answer|estimate|guess|report).*|resp)",
    "correct": r"acc|accuracy|(.*_|is)?corr(ect)?",
    "chose": r"choice|chosen|response",
    "change": r"direction|change_?type",
    "numerosity_2": r"n_?2|standard|reference",
    "duration": r"(?!.*(resp|adjust))(.*(dur|expos).*|time|soa|(stim|pres|disp).*time)",
}
_TRIAL_NUMBER = re.compile(r"(.*_)?(i_?trial|trials?_?(id|n|no|nr|num|number|index|idx|count|counter)?|this(trial)?n)")


def key(name: object) -> str:
    """A name without the differences that do not matter: `Duration (ms)` is `duration_ms`."""
    text = unicodedata.normalize("NFKC", str(name)).casefold()
    return re.sub(r"[\W_]+", "_", text).strip("_") or text.strip()


def extra_role(name: str) -> str:
    """The role of a covariate. One that is called `duration` must not replace the exposure."""
    return f"{key(name)} as given" if key(name) in ROLES and key(name) not in STANDARD_COLUMNS else key(name)


def usual_names(role: str, titles: Iterable[str]) -> list[str]:
    """The columns whose names suggest that they hold `role`."""
    return [title for title in titles if re.fullmatch(_USUAL_NAMES[role], key(title))]


def nearest(name: str, titles: Iterable[str]) -> list[str]:
    by_key = {key(title): title for title in titles}
    return [by_key[match] for match in get_close_matches(key(name), by_key, n=1)]


def is_trial_number(title: str) -> bool:
    return bool(_TRIAL_NUMBER.fullmatch(key(title))) and not re.match(r"(n|num|total|max)_", key(title))
