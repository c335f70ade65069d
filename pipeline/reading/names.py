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
    "numerosity": r"n|n_?1|num|number|.*(numeros|set_?size|shown|dots|items|n_?value|(correct|true|target)_?n).*",
    "duration": r"(?!.*(resp|adjust))(.*(dur|expos).*|time|soa|(stim|pres|disp).*time)",
}
# In --set participant=, this stands for each file's name.
EACH_FILE = "{file}"
# As PsychoPy, jsPsych, Gorilla, OpenSesame, E-Prime, Inquisit, JATOS and the recruiting sites call them.
_PARTICIPANTS = re.compile(
    r"((url|exp|expinfo|info|script|sona|prolific|mturk|query)_)?"
    r"((participant|subject|subj|sbj|sub|ppt|pp|observer|person|worker|vp)"
    r"_?((public|private)_?id|id|nr|no|num|number|code|name|label)?|[ps]_?id)"
    r"|(prolific|sona|mturk)_?id|(jatos_?)?(study_?result|worker)_?id"
)
# Other words for a participant. They are not taken unasked, as `patient` may also be a group.
_PEOPLE = re.compile(
    r"(.*_)?(child(ren)?|kid|kind|enfant|infant|baby|pupil|student|adult|patient|volunteer|respondent|user|player"
    r"|person|participante?|subject|proband|teilnehmer|versuchsperson|sujet|sujeto|soggetto|proefpersoon|individual|who"
    r"|initials|animal|monkey|bird|fish|rat)_?(id|nr|no|num|number|code|name|key|label|file)?|(first|last|sur)_?name"
)
# Where rows came from, as when people's files were joined.
_ORIGIN = re.compile(r"run_id|(source_?|data_?)?file(_?name)?")
# What experiment software records when nobody has typed a label.
_PLACEHOLDER = re.compile(r"0|1|9{2,}|blinded|anon(ymous)?|test|default|unknown|\{\{.*")
# What varies within one person's file, and so is no sign of several people.
_WITHIN_A_PERSON = re.compile(
    r"block|blk|bloc|cond|bedingung|sitzung|trial|stim|practi|train|phase|type|colou?r|image|img|pict|file|mask|cue|load"
    r"|shape|size|dur|expos|time|date|resp|corr|key|congru|contrast|feedback|sender|screen|display|zone|procedure|task"
    r"|(^|_)(run|day|part|half|round|list|set|rep|repeat|repetition|cycle|wave|visit|stage|level|order|hand|eye|side"
    r"|pos|position|location|layout|format|modality|difficulty|noise|delay|soa|isi|iti|rt|acc|accuracy|error|area|hull"
    r"|density|spacing|radius|ratio|confidence|rating|score|running|this[a-z]*|started|stopped|framerate|[xy])"
    r"s?_?(n|nr|no|num|number|id|index|\d+)?($|_)"
)
_RIVAL_EXPOSURE = re.compile(
    r"(?!.*(resp|onset|offset|start|stop|stamp|mask|fix))"
    r"(.*expos.*|.*(stim|pres|disp|dots|array|target|flash|show|view).*(dur|time|_ms|_s$).*|(soa|dur)(_m?s)?)"
)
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
    pattern = (_USUAL_NAMES | of_tasks).get(role)
    return [title for title in titles if pattern and re.fullmatch(pattern, key(title))]


def names_participants(title: str) -> bool:
    return bool(_PARTICIPANTS.fullmatch(key(title)))


def names_people(title: str) -> bool:
    return names_participants(title) or bool(_PEOPLE.fullmatch(key(title)))


def is_placeholder(label: str) -> bool:
    return bool(_PLACEHOLDER.fullmatch(label.casefold()))


def may_tell_people_apart(title: str) -> bool:
    return names_people(title) or bool(_ORIGIN.fullmatch(key(title))) or not _WITHIN_A_PERSON.search(key(title))


def may_be_exposure(title: str) -> bool:
    return bool(_RIVAL_EXPOSURE.fullmatch(key(title)))


def nearest(name: str, titles: Iterable[str]) -> list[str]:
    by_key = {key(title): title for title in titles}
    return [by_key[match] for match in get_close_matches(key(name), by_key, n=1)]


def is_trial_number(title: str) -> bool:
    return bool(_TRIAL_NUMBER.fullmatch(key(title))) and not re.match(r"(n|num|total|max)_", key(title))


def tasks_by_spelling() -> dict[str, Task]:
    return {name.casefold(): task for task in known_tasks().values() for name in (task.name, *task.other_names)}
