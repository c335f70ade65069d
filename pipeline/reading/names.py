"""The names of columns: ours, and the ones that people give to the same things."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from numerosity.models.tasks.task import Task

from ..registry.tasks import columns_of, known_tasks
from .trials import known_columns

# Each exposure can be named in three ways, of which a file uses one.
DURATIONS = {
    "duration_s": ("duration_s", "duration_ms", "duration"),
    "duration_2_s": ("duration_2_s", "duration_2_ms", "duration_2"),
}
_USUAL_NAMES = {
    "participant": r"(prolific_)?(participant|subject|subj|sub|ppt?|observer|person|worker|vp|[ps](?=_?id))"
    r"_?(id|nr|no|num|number|code|name)?|id",
    "numerosity": r"n|n_?1|num|number|.*(numeros|set_?size|shown|dots|items|n_?value|(correct|true|target)_?n).*",
    "duration": r"(?!.*(resp|adjust))(.*(dur|expos).*|time|soa|(stim|pres|disp).*time)",
}
_TRIAL_NUMBER = re.compile(r"(.*_)?(i_?trial|trials?_?(id|n|no|nr|num|number|index|idx|count|counter)?|this(trial)?n)")


def known_roles() -> tuple[str, ...]:
    """What a file's column can stand for."""
    return (*known_columns(), *DURATIONS["duration_s"][1:], *DURATIONS["duration_2_s"][1:], "simulated")


def roles_of(task: Task) -> set[str]:
    return {role for column in task.columns for role in DURATIONS.get(column.name, (column.name,))}


def key(name: object) -> str:
    """A name without the differences that do not matter: `Duration (ms)` is `duration_ms`."""
    text = unicodedata.normalize("NFKC", str(name)).casefold()
    return re.sub(r"[\W_]+", "_", text).strip("_") or text.strip()


def extra_role(name: str) -> str:
    """The role of a covariate. One that is called `duration` must not replace the exposure."""
    return f"{key(name)} as given" if key(name) in known_roles() and key(name) not in known_columns() else key(name)


def usual_names(role: str, titles: Iterable[str]) -> list[str]:
    """The columns whose names suggest that they hold `role`."""
    of_tasks = {name: column.usual_names for name, column in columns_of(known_tasks().values()).items()}
    pattern = (_USUAL_NAMES | of_tasks)[role]
    return [title for title in titles if pattern and re.fullmatch(pattern, key(title))]


def nearest(name: str, titles: Iterable[str]) -> list[str]:
    by_key = {key(title): title for title in titles}
    return [by_key[match] for match in get_close_matches(key(name), by_key, n=1)]


def is_trial_number(title: str) -> bool:
    return bool(_TRIAL_NUMBER.fullmatch(key(title))) and not re.match(r"(n|num|total|max)_", key(title))


def tasks_by_spelling() -> dict[str, Task]:
    return {name.casefold(): task for task in known_tasks().values() for name in (task.name, *task.other_names)}
