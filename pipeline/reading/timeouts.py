"""Trials without a key press, which experiment software scores as errors."""

import re
from collections import defaultdict
from collections.abc import Callable

import numpy as np

from .cells import each, is_blank, number, plain, says_no_answer, truth
from .names import key

_SCORE = re.compile(r"(^|_)(corr|correct|acc|accuracy)($|_)")
_KEY = re.compile(
    r"(.*_)?(keys?|key_?press(ed)?|resp|response|button(_pressed)?|clicked_name|answer|choice|pressed)"
    r"|response_(?!time).*"
)
_TIME = re.compile(r"(.*_)?(rt|(response|reaction)_?time|latency)(_m?s)?")
_FLAG = re.compile(r"(.*_)?(timed?_?out|too_(slow|late)|missed|no_?resp(onse)?)")
_ENDING = re.compile(r"ended_on|status|outcome|feedback")
_NOT_GIVEN = re.compile(r"correct|corr_?ans|cresp|expected|allowed")


class Timeouts:
    """Finds them in one sheet, block by block.

    A column is believed only if it has never said "no answer" of a correct trial, so that a design in which no key
    is an answer, or a column that belongs to another screen, leaves the trials as they are.
    """

    def __init__(self, titles: list[str], score: int) -> None:
        names = {at: key(title) for at, title in enumerate(titles) if at != score and not _NOT_GIVEN.search(key(title))}
        keys = [at for at, name in names.items() if _KEY.fullmatch(name)]
        times = [at for at, name in names.items() if _TIME.fullmatch(name)]
        component = _SCORE.sub("", key(titles[score]))
        keys, times = ([at for at in found if component in names[at]] or found for found in (keys, times))
        self._times = [] if keys else times
        self._signs: dict[int, Callable[[str], bool]] = {
            **dict.fromkeys(keys, _is_no_key),
            **dict.fromkeys(self._times, lambda cell: is_blank(cell) or number(cell) <= 0),
            **{at: lambda cell: truth(cell) == 1 for at, name in names.items() if _FLAG.fullmatch(name)},
            **{at: says_no_answer for at, name in names.items() if _ENDING.fullmatch(name)},
        }
        self._seen: dict[int, set[tuple[bool, bool]]] = defaultdict(set)

    def among(self, scores: np.ndarray, column: Callable[[int], np.ndarray]) -> np.ndarray:
        score = each(scores, truth)
        found = np.zeros(len(scores), bool)
        for at, sign in self._signs.items():
            silent, seen = each(column(at), sign, bool), self._seen[at]
            for correct in (True, False):
                seen.update((correct, bool(state)) for state in np.unique(silent[score == correct]))
            # Some people record the times of correct answers only.
            is_telling = at not in self._times or (False, False) in seen
            if is_telling and (True, False) in seen and (True, True) not in seen:
                found |= silent & (score == 0)
        return found


def _is_no_key(cell: str) -> bool:
    return is_blank(cell) or says_no_answer(cell) or plain(cell) in ("-1", "-99", "-999", "999")
