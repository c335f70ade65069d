import numpy as np
import pandas as pd
import pytest

from numerosity import InputError
from numerosity.reading.account import Account
from numerosity.reading.published_exclusions import exclude_as_published


def estimates(people):
    """Each participant errs more than the one before."""
    return pd.DataFrame(
        {"participant": f"p{person}", "numerosity": 4, "response": response, "count": count}
        for person in range(people)
        for response, count in [(4, 200 - person), (5, person + 1)]
    )


def localizations(order):
    return pd.DataFrame(
        {"participant": f"p{person}", "numerosity": 4, "change": "appear", "correct": correct, "count": count}
        for errors, person in enumerate(order)
        for correct, count in [(1, 200 - errors), (0, errors + 1)]
    )


def removed(trials, people=110):
    return [person for person in range(people) if f"p{person}" not in trials.participants]


def test_the_worst_ten_of_110_are_removed_and_named(read):
    for table in (estimates(110), localizations(range(110))):
        trials = read(table, exclude="published")
        assert removed(trials) == list(range(100, 110))
        assert len(trials.left_out) == 20
        assert trials.cautions[0]["code"] == "left_out"
        assert "p108 and p109 were left out" in trials.preparation[0]
        assert "0.55)" in trials.cautions[0]["text"]


def test_with_two_tasks_five_go_for_estimation_and_then_five_more(read):
    worst_last = [*range(8, 108), *range(8), 108, 109]
    trials = read(pd.concat([estimates(110), localizations(worst_last)]), exclude="published")
    assert removed(trials) == [3, 4, 5, 6, 7, 105, 106, 107, 108, 109]
    assert trials.changed.empty


def test_smaller_studies_lose_the_same_share(read):
    assert removed(read(estimates(22), exclude="published"), 22) == [20, 21]
    assert removed(read(estimates(4), exclude="published"), 4) == []


def test_estimates_are_winsorized_within_each_numerosity(read):
    responses = [1, 8, *[9, 10, 11] * 32, 12, 400]
    table = pd.DataFrame({"numerosity": np.repeat([10, 30], 100), "response": responses + [30] * 100})
    trials = read(table, exclude="published")
    assert trials.table["response"].tolist() == [9, 9, *[9, 10, 11] * 32, 11, 11] + [30] * 100
    assert trials.changed["row"].tolist() == [1, 2, 99, 100]
    assert trials.changed["what"].iloc[-1] == "response 400 is winsorized to 11"


def test_auto_excludes_only_in_the_authors_layouts(read):
    def as_authors(people):
        columns = {"trial_id": 1, "dur": 50, "row": 0, "col": 0, "in_array": 0, "n_shown": 4}
        return pd.DataFrame({"pid": f"p{n}", "n_guess": 4 + (n >= 100), **columns} for n in range(people))

    assert removed(read(estimates(110), exclude="auto")) == []
    assert removed(read(as_authors(110))) == []
    assert removed(read(as_authors(110), exclude="auto")) == list(range(100, 110))
    assert removed(read(as_authors(100), exclude="auto"), 100) == []


def test_discrimination_has_no_published_exclusions(refusal):
    assert "no exclusions" in refusal("numerosity,numerosity_2,correct\n4,8,1\n", exclude="published")


def test_an_own_task_is_refused_under_its_own_name():
    with pytest.raises(InputError, match="no exclusions for matching trials"):
        exclude_as_published(pd.DataFrame({"task": ["estimation", "matching"]}), Account())
