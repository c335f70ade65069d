"""What the record of an earlier format leaves unsaid. An old fit keeps the assumptions that it was made with."""

from typing import Any

from ..reading.trials import Trials

# The options that format 1 lacked, with the values that describe what its fits did.
_FORMAT_1_SETTINGS: dict[str, dict[str, Any]] = {
    "data": {"keep_everyone": True, "missing": ["none"]},
    "model": {"published": True, "rounding": False},  # so every observer's answers end at the grid's top
    "sampler": {},
}


def in_current_terms(run: dict[str, Any]) -> dict[str, Any]:
    if run["format_version"] > 1:
        return run
    notes = run["notes"]
    return run | {
        "settings": {name: _FORMAT_1_SETTINGS[name] | section for name, section in run["settings"].items()},
        "preparation": [note for note in notes if note.startswith("Published")],
        "cautions": [{"code": "reading", "text": note} for note in notes if note.startswith("Warning")],
    }


def why_outdated(run: dict[str, Any], trials: Trials) -> str:
    """Why a fit's likelihood can no longer be computed, if so."""
    if run["format_version"] > 1 or trials.table["numerosity_2"].isna().all():
        return ""
    return (
        "This fit of comparisons was made by numerosity 0.1.0, whose w and bias had other meanings, so its likelihood "
        "can no longer be computed. Its draws, trials and tables are as they were. For anything more, run this in "
        "the fit's folder: numerosity fit --settings settings.toml --out ../refitted"
    )
