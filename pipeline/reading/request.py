"""The options, checked and put in the terms that the reader works in."""

from collections.abc import Sequence

from ..support.errors import InputError, unknown
from .cues import CUES, twin
from .keeping import Keep
from .names import DURATIONS, key, known_roles
from .options import ReadOptions
from .published_layouts import LAYOUTS
from .trials import known_columns


class Request:
    def __init__(self, options: ReadOptions, covariates: Sequence[str]) -> None:
        self.options = options
        self.by = key(options.by) if options.by and key(options.by) in known_columns() else options.by
        # The further columns of the tidy table, under the names asked for.
        self.extras = list(dict.fromkeys(name for name in [*covariates, self.by] if name))
        self.extra_roles = [key(name) for name in self.extras if key(name) not in known_columns()]
        self.covariates = list(covariates)
        self.missing = [code for code in options.missing if code.casefold() != "none"]
        self.codes_are_values = len(self.missing) < len(options.missing)
        self.twins = {key(name): twin(key(name)) for name in covariates if key(name) not in known_columns()}
        self.columns = self._by_role(options.column, "--column")
        self.constants = self._by_role(options.set, "--set")
        # Tests of equality go first, as they may remove the rows whose text an ordering could not judge.
        self.keep = sorted(map(Keep.parse, options.keep), key=lambda test: test.orders)
        self.trial = [name.strip() for name in (options.one_trial_per or "").split(",") if name.strip()]
        self._refuse_contradictions()

    @property
    def expected_names(self) -> set[str]:
        """The names that a header may hold."""
        named = [name for names in self.columns.values() for name in names.split("|")]
        in_layouts = [name for layout in LAYOUTS for name in layout.columns.values()]
        return {*known_roles(), *self.extra_roles, *in_layouts, *map(key, named)}

    def _by_role(self, pairs: dict[str, str], flag: str) -> dict[str, str]:
        roles = list(dict.fromkeys([*known_roles(), *self.extra_roles, *self.twins.values(), *CUES]))
        for name, value in pairs.items():
            if key(name) not in roles and key(value) in roles and flag == "--column":
                raise InputError(f"Our name comes first in --column: write --column {value}={name}.")
            if key(name) not in roles:
                raise unknown(f"name in {flag}", name, roles)
            if not value.strip():
                raise InputError(f"{flag} {name}= needs a value after the equals sign.")
        by_role = {key(name): value.strip() for name, value in pairs.items()}
        if len(by_role) < len(pairs):
            raise InputError(f"A name is given twice in {flag}.")
        return by_role

    def _refuse_contradictions(self) -> None:
        given = [*self.columns, *self.constants]
        for same in [*DURATIONS.values(), *[(role,) for role in given]]:
            if sum(role in same for role in given) > 1:
                raise InputError(f"--column and --set give {same[0]} more than once. Keep one of them.")
        if "numerosity" in self.columns and key(self.columns["numerosity"]) == key(self.columns.get("response", "")):
            raise InputError("--column names the same column as numerosity and as response.")
