"""Reading the text of a formula, such as `a ~ load + log(age)`, without the trials."""

import re

from ..reading.answers import answer_roles
from ..support.errors import InputError

# formulaic would run any Python in a formula, and formulas also arrive in other people's saved fits.
_FACTOR = re.compile(r"(?P<function>C|log|slope)\(`?(?P<argument>[\w. ]+)`?\)|(?P<name>[\w. ]+)")


def covariates_of(formulas: tuple[str, ...]) -> list[str]:
    """The columns that formulas need from the reader."""
    names = (name for formula in formulas for term in parse_formula(formula)[1] for name in term)
    return list(dict.fromkeys(split_factor(name)[1] for name in names))


def plain_terms(formulas: tuple[str, ...]) -> list[str]:
    """The columns that formulas name without saying whether they are levels or numbers."""
    factors = (split_factor(name) for formula in formulas for term in parse_formula(formula)[1] for name in term)
    return list(dict.fromkeys(column for function, column in factors if not function))


def sides_of(formula: str) -> tuple[str, str]:
    return parse_formula(formula)[0], formula.partition("~")[2].strip()


def parse_formula(formula: str) -> tuple[str, list[tuple[str, ...]]]:
    from formulaic import Formula
    from formulaic.errors import FormulaicError

    parameter, tilde, right = formula.partition("~")
    example = "Write it like 'a ~ load + group + age'; which terms vary by participant is found from the trials."
    if not tilde or re.search(r"[~|]", right):
        raise InputError(f"Cannot read the effect {formula!r}. {example}")
    try:
        terms = [tuple(factor.expr for factor in term.factors) for term in Formula(right)]
    except (FormulaicError, SyntaxError) as error:
        raise InputError(f"Cannot read the effect {formula!r}: {str(error).splitlines()[0]} {example}") from None
    if ("1",) not in terms or len(terms) == 1:
        raise InputError(f"The effect {formula!r} needs its intercept and at least one term. {example}")
    terms.remove(("1",))
    for term in terms:
        # Centring changes an interaction's meaning unless the terms within it are there too.
        if any(set(term) - {name} not in [set(), *map(set, terms)] for name in term):
            raise InputError(f"In {formula!r}, write {'*'.join(term)}: an interaction needs its main effects.")
    return parameter.strip(), terms


def split_factor(name: str) -> tuple[str | None, str]:
    match = _FACTOR.fullmatch(name)
    if not match:
        raise InputError(
            f"An effect's terms are columns, log(column), C(column) or slope(column), and {name!r} is none of those."
        )
    column = match["argument"] or match["name"]
    if column.casefold() in (*answer_roles(), "count", "participant", "task"):
        raise InputError(f"{column} cannot be a term of an effect.")
    return match["function"], column
