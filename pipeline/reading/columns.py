"""Which of a file's columns holds what."""

import math
from collections import defaultdict

import numpy as np

from ..registry.tasks import known_tasks
from ..support.errors import InputError
from ..support.wording import option, some
from .cells import each, is_blank, number, plain, text, texts
from .cues import DERIVED_FROM, twin
from .keeping import Keep
from .names import (
    DURATIONS,
    EACH_FILE,
    extra_role,
    is_placeholder,
    is_trial_number,
    key,
    known_roles,
    may_be_exposure,
    may_tell_people_apart,
    names_participants,
    nearest,
    roles_of,
    tasks_by_spelling,
    usual_names,
)
from .published_layouts import Derived, recognise
from .request import Request
from .sheets import Sheet

# A role comes from the column at a position, from one value for all rows, or from a layout's rule.
type Origin = int | str | Derived

_KNOWN_ONLY_WHEN_TIDY = ("task", "duration_s", "duration_ms")


class Plan:
    """How one sheet is to be read."""

    def __init__(self, sheet: Sheet, request: Request, first_rows: np.ndarray) -> None:
        self.name, self.owner, self.titles = sheet.name, sheet.owner, sheet.titles
        self.layout = recognise(sheet.titles)
        self._request, self._owner_column = request, sheet.owner_column
        self._set_task = tasks_by_spelling().get(plain(request.constants.get("task", "")))
        self._positions = defaultdict(list)
        for position, title in enumerate(sheet.titles):
            self._positions[key(title)].append(position)
        self.named = self._named_columns()
        self.origins: dict[str, Origin] = {}
        self._assign_roles()
        self._require_roles()
        self.named_by_file = self.participant_is_inferred = False
        self.may_pool = "participant" not in self.named | request.constants and not self.layout
        self._assign_participant(sheet, first_rows)
        self._assign_extras()
        self.keep, self.keep_when_tidy = self._tests()
        self.trial = self._trial_columns()
        unused = sorted(set(range(len(self.titles))) - {*self.origins.values(), *self.trial, sheet.owner_column})
        self.unused = [position for position in unused if self.titles[position]]
        is_open = not (self.trial or request.options.rows_are_trials)
        self.trial_numbers = [at for at in self.unused if is_open and is_trial_number(self.titles[at])]
        self.rival_exposures = [
            at for at in self.unused if "duration" in self.origins and may_be_exposure(self.titles[at])
        ]

    @property
    def may_be_people(self) -> list[int]:
        """The columns that could show the trials of one participant to be those of several."""
        free = [*self.unused, *(at for at in self.trial if isinstance(at, int) and at not in self.origins.values())]
        could = may_tell_people_apart if self.named_by_file or self._has_empty_labels else names_participants
        return [at for at in free if self.may_pool and could(self.titles[at])]

    def name_by_file(self) -> None:
        self.named_by_file, self.participant_is_inferred, self.origins["participant"] = True, False, self.owner

    def title_of(self, role: str) -> str:
        origin = self.origins.get(role)
        return self.titles[origin] if isinstance(origin, int) else role

    def find(self, name: str) -> int | None:
        positions = self._positions.get(key(name), [])
        if len(positions) > 1:
            positions = [position for position in positions if self.titles[position] == name.strip()] or positions
        if len(positions) > 1:
            raise InputError(
                f"{self.name} has more than one column named {name!r} (columns {some(p + 1 for p in positions)}). "
                "Rename all but the one that is meant."
            )
        return positions[0] if positions else None

    def describe(self, role: str) -> str:
        origin = self.origins.get(role)
        if origin is not None and origin == self._owner_column:
            return "the file's lists of trials, one for each person"
        if isinstance(origin, int):
            return f"column {self.titles[origin]}"
        if isinstance(origin, Derived):
            return origin.description
        if role == "participant" and self.named_by_file:
            return "the file's name"
        return f"no column {role}" if origin is None else option("--set", f"{role}={origin}")

    def lacks(self, role: str, more: str = "") -> InputError:
        """The error for a role that no column fills, with the likely option."""
        if role in self._request.columns:
            return self.no_column(self._request.columns[role], f" (--column {role})")
        filled = [title for title in self.titles if title]
        if not self._request.options.no_header and 2 * sum(math.isfinite(number(t)) for t in filled) > len(filled):
            return InputError(
                f"{self.name} has no column {role}, and begins with numbers ({some(filled)}). If it has no header, "
                "give the columns by position, as in --no-header --column numerosity=1 --column response=2."
            )
        free = [title for position, title in enumerate(self.titles) if position not in self.origins.values()]
        counts = [self.title_of("count")] if role == "response" and "count" in self.origins else []
        similar = nearest(role, (title for title in free if key(title) not in known_roles()))
        likely = [*usual_names(role, free), *counts, *similar, "NAME"][0]
        return InputError(
            f"{self.name} has no column {role}. Say which holds it, as in {option('--column', f'{role}={likely}')}."
            f"{more} Its columns are: {some(filled, 40)}."
        )

    def no_column(self, name: str, use: str) -> InputError:
        hint = "".join(f" Did you mean {title!r}?" for title in nearest(name, self.titles))
        if name.isdecimal() and not self._request.options.no_header:
            hint = " Columns go by number only with --no-header."
        columns = some(filter(None, self.titles), 40)
        return InputError(f"{self.name} has no column {name!r}{use}.{hint} Its columns are: {columns}.")

    def _named_columns(self) -> dict[str, int]:
        """The columns of --column that this sheet has. `a|b` means whichever it has."""
        found = {
            role: [position for name in [names, *names.split("|")] if (position := self.find(name)) is not None]
            for role, names in self._request.columns.items()
        }
        return {role: positions[0] for role, positions in found.items() if positions}

    def _assign_roles(self) -> None:
        """Options come first, then a layout, then our own names."""
        self.origins = {**self.named, **self._request.constants}
        if self.layout:
            for role, name in self.layout.columns.items():
                if self._is_open(role):
                    self.origins[role] = self.require(name)
            self.origins = self.layout.derived | self.origins
        by_name = {role: self.find(role) for role in known_roles() if self._is_open(role)}
        found_by_name = {role: at for role, at in by_name.items() if at is not None and at not in self.origins.values()}
        for seconds, milliseconds, unitless in DURATIONS.values():
            if seconds in found_by_name and milliseconds in found_by_name:
                raise InputError(
                    f"{self.name} has both {seconds} and {milliseconds}. Choose one, as in "
                    f"{option('--column', f'{seconds}={self.titles[found_by_name[seconds]]}')}."
                )
            if seconds in found_by_name or milliseconds in found_by_name:
                found_by_name.pop(unitless, None)
        self.origins |= found_by_name

    def _assign_participant(self, sheet: Sheet, first_rows: np.ndarray) -> None:
        """Without a column of our name: the usual column that tells most people apart, or else the file."""
        given, shown = self.origins.get("participant"), self.origins["numerosity"]
        if isinstance(shown, int):
            first_rows = first_rows[~each(texts(first_rows[:, shown]), is_blank, bool)]
        self._has_empty_labels = isinstance(given, int) and not any(map(text, first_rows[:, given]))
        if given == EACH_FILE:
            self.name_by_file()
        if given is not None and not (self._has_empty_labels and self.may_pool):
            return
        people = {}
        for at, title in enumerate(self.titles):
            if names_participants(title) and at not in self.origins.values():
                labels = texts(first_rows[:, at])
                if len(labels) and each(labels, is_blank, bool).mean() < 0.5:
                    people[at] = len(set(labels))
        is_labelled = any(not is_placeholder(text(first_rows[0, at])) or people[at] > 1 for at in people)
        if sheet.owner_column is not None and not is_labelled:
            people = {sheet.owner_column: 1}
        if people:
            # A tie goes by name, so that the order of columns changes nothing.
            self.origins["participant"] = max(people, key=lambda at: (people[at], key(self.titles[at])))
            self.participant_is_inferred = True
        elif given is None:
            self.name_by_file()

    def _is_open(self, role: str) -> bool:
        same = next((names for names in DURATIONS.values() if role in names), (role,))
        of_other_task = self._set_task and role not in roles_of(self._set_task)
        if of_other_task and any(role in roles_of(task) for task in known_tasks().values()):
            return False
        return not any(name in self.origins for name in same)

    def _require_roles(self) -> None:
        if "numerosity" not in self.origins:
            raise self.lacks("numerosity")
        likeliest, *others = [self._set_task] if self._set_task else known_tasks().values()
        if not any(task.columns[0].name in self.origins for task in (likeliest, *others)):
            needs = (f"{task.name} needs {' and '.join(any_of[0] for any_of in task.needs)}" for task in others)
            raise self.lacks(likeliest.columns[0].name, f" (In its place, {'; '.join(needs)}.)" if others else "")

    def _assign_extras(self) -> None:
        for role in self._request.extra_roles:
            has_twin = role in self._request.twins and "numerosity_2" in self.origins
            if self._origin_of(role) is None and role in DERIVED_FROM:
                cue = DERIVED_FROM[role]
                role = role if self._origin_of(cue) is None else cue
            origin = self._origin_of(role)
            self.origins[extra_role(role)] = (
                self.require(self._request.columns.get(role, role)) if origin is None else origin
            )
            if has_twin and (origin := self._origin_of(twin(role))) is not None:
                self.origins[twin(extra_role(role))] = origin

    def _origin_of(self, role: str) -> Origin | None:
        return self.origins[role] if role in self.origins else self.find(role)

    @property
    def has_cues(self) -> bool:
        return all(cue in self.origins or self._positions.get(cue) for cue in DERIVED_FROM.values())

    def require(self, name: str, use: str = "") -> int:
        position = self.find(name)
        if position is None:
            raise self.no_column(name, use)
        return position

    def _tests(self) -> tuple[list[tuple[Keep, Origin]], list[Keep]]:
        asked = {key(test.name) for test in self._request.keep}
        own = self.layout.keep.items() if self.layout else ()
        now, later = [], []
        for test in [*(Keep(name, "=", value) for name, value in own if name not in asked), *self._request.keep]:
            if key(test.name) in self.origins:
                now.append((test, self.origins[key(test.name)]))
            elif key(test.name) in _KNOWN_ONLY_WHEN_TIDY and self.find(test.name) is None:
                later.append(test)
            else:
                now.append((test, self.require(test.name, f" ({test})")))
        return now, later

    def _trial_columns(self) -> list[Origin]:
        """What tells one trial from another, where a trial has many rows."""
        if self._request.options.rows_are_trials:
            return []
        names = self._request.trial or (self.layout.trial if self.layout else ())
        return [
            self.origins[key(name)] if key(name) in self.origins else self.require(name, " (--one-trial-per)")
            for name in names
        ]
