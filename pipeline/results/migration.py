"""What the record of an earlier format leaves unsaid. An old fit keeps the assumptions that it was made with."""

from typing import Any

# The options that format 1 lacked, with the values that describe what its fits did.
_FORMAT_1_SETTINGS: dict[str, dict[str, Any]] = {
    "data": {"keep_everyone": True, "missing": ["none"]},
    "model": {},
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
