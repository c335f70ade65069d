"""The shared probability code, against each model written out plainly."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, special, stats

import numerosity
from numerosity.models.observers.built_in import OBSERVERS
from numerosity.models.observers.scene_solver import Scene
from numerosity.problem.options import ModelOptions
from numerosity.problem.problem import Problem
from numerosity.reading.trials import Trials
from numerosity.simulation.replies import Replier, draw_answers, expected_answers

COUNTS = np.arange(1, 50)
PRIOR = COUNTS**-2.0 / np.sum(COUNTS**-2.0)
EDGES = np.r_[-np.inf, COUNTS[:-1] + 0.5, np.inf]
VALUES = {
    "scene": (33.0, 0.2, 0.33),
    "scene-variable": (33.0, 0.2, 0.33, 0.17),
    "scene-gain": (33.0, 0.2, 0.33, 0.9),
    "number-line": (48.6, 4.2),
    "two-regime": (0.9, 0.8, 0.2, 5.0, 0.05, -0.1, 0.15),
    "weber": (0.2,),
    "weber-time": (-1.2, -1.5),
    "log-normal": (1.1, 0.9, 0.2),
    "power": (1.1, 0.9, 0.1),
    "two-process": (1.6, 0.5, 4.0, 0.5, 0.1),
}


def number_line(n, bits):
    counts = np.arange(1, 101)
    prior = counts**-2.0 / np.sum(counts**-2.0)

    def q(log_theta):
        return special.softmax(np.log(prior) - np.exp(log_theta) * (counts - n) ** 2)

    def excess(log_theta):
        return stats.entropy(q(log_theta), prior, base=2) - bits

    found = q(optimize.brentq(excess, -20, 6) if excess(6) > 0 else 6)
    return np.r_[found[:48], found[48:].sum()]


def two_regime(edges, n, t):
    scale, gamma, w, transition, *slopes = VALUES["two-regime"]
    scale, w, transition = np.array([scale, w, transition]) * (t / 0.2) ** np.array(slopes)
    on = 1 / (1 + (transition / n) ** 3.5)
    median = n * (scale * (n / 10) ** (gamma - 1)) ** on
    return stats.fisk.cdf(edges, np.pi / np.sqrt(3) / (w * on + 0.02), scale=median)


def estimates(model, n, t):
    v = VALUES[model]
    if model == "scene":
        return Scene().solve(n, v[2], v[0] * t ** v[1]).estimates[0, 0]
    if model == "scene-variable":
        bits = stats.lognorm(v[3], scale=v[0] * t ** v[1]).ppf((np.arange(400) + 0.5) / 400)
        return Scene().solve(n, v[2], bits).estimates[0].mean(axis=0)
    if model == "scene-gain":
        jitter = (np.arange(1000)[:, None] + 0.5) / 1000
        reports = np.clip(np.floor(v[3] * COUNTS + jitter), 1, 49).astype(int)
        seen = Scene().solve(n, v[2], v[0] * t ** v[1]).estimates[0, 0]
        return np.mean([np.bincount(row, seen, 50)[1:] for row in reports], axis=0)
    if model == "number-line":
        return number_line(n, min(v[1], v[0] * t))
    if model == "two-regime":
        return np.diff(two_regime(EDGES, n, t))
    sd = np.sqrt(abs(v[-1]) * n)
    cumulative = {
        "weber": lambda: stats.norm.cdf(EDGES, n, v[0] * n),
        "weber-time": lambda: stats.norm.cdf(EDGES, n, np.exp(v[0] + v[1] * t) * n),
        "log-normal": lambda: stats.lognorm.cdf(EDGES, v[2], scale=v[0] * n ** v[1]),
        "power": lambda: stats.norm.cdf(EDGES, v[0] * n ** v[1], sd),
        "two-process": lambda: stats.norm.cdf(EDGES, 1.6 * np.sqrt(n), sd) * stats.norm.cdf(EDGES, 0.8 * n, sd),
    }
    return np.diff(cumulative[model]())


def set_up(table, *more, model="scene", **options):
    problem = Problem.of(Trials.of(table), ModelOptions.of(model=model, **{"published": True} | options))
    values = zip(problem.population.columns, (*VALUES[model], *more), strict=True)
    return problem, np.array([[column.parameter.to_link(value)] for column, value in values])


def crossed(**levels):
    return pd.MultiIndex.from_product(levels.values(), names=list(levels)).to_frame(index=False)


@pytest.mark.parametrize("model", [name for name, observer in OBSERVERS.items() if observer.gives_counts])
def test_estimation(model):
    problem, theta = set_up(crossed(numerosity=[1, 4, 11], duration_s=[0.05, 0.3], response=COUNTS), 0.1, model=model)
    expected = [0.9 * estimates(model, n, t) + 0.1 * PRIOR for n in (1, 4, 11) for t in (0.05, 0.3)]
    found = problem.likelihood.by_trial(theta).reshape(6, 49)
    np.testing.assert_allclose(found, expected, atol=0.002 if problem.observer.table else 1e-12)
    np.testing.assert_allclose(found.sum(axis=1), 1, atol=1e-5)


def test_localization():
    table = crossed(numerosity=[2, 9, 15], duration_s=[0.05, 0.3], change=["appear", "disappear"], correct=[0, 1])
    problem, theta = set_up(table, 0.2)
    for row, found in zip(table.itertuples(), problem.likelihood.by_trial(theta), strict=True):
        chance = 1 / (row.numerosity + 1 if row.change == "appear" else 50 - row.numerosity)
        right = (
            0.8 * numerosity.predict(33 * row.duration_s**0.2, 0.33, row.numerosity)[f"p_{row.change}"][0]
            + 0.2 * chance
        )
        assert found == pytest.approx(right if row.correct else 1 - right, abs=1e-4)


@pytest.mark.parametrize("model", ["scene", "scene-variable", "power"])
@pytest.mark.parametrize(("known", "own_duration"), [(False, 0.3), (True, 0.3), (False, np.nan)])
def test_discrimination(model, known, own_duration):
    table = crossed(
        numerosity=[4, 7, 11], numerosity_2=[7, 11], duration_s=[0.05, 0.3], duration_2_s=[own_duration], chose=[1, 2]
    )
    table["count"] = np.arange(len(table)) % 3 + 1
    problem, theta = set_up(table, 0.1, 0.4, model=model, known_standard=known)
    expected = []
    for row in problem.trials.table.itertuples():
        second = row.numerosity_2 == COUNTS if known else estimates(model, int(row.numerosity_2), row.duration_2_s)
        joint = np.outer(estimates(model, row.numerosity, row.duration_s), second)
        first = 0.9 * special.ndtr(special.ndtri(min(np.tril(joint, -1).sum() + np.trace(joint) / 2, 1)) + 0.4) + 0.05
        expected.append(first if row.chose == 1 else 1 - first)
    found = problem.likelihood.by_trial(theta)
    np.testing.assert_allclose(found, expected, atol=0.002)
    assert problem.likelihood.by_participant(theta).item() == pytest.approx(table["count"] @ np.log(found))


@pytest.mark.parametrize("model", ["scene", "weber"])
def test_a_percept_goes_to_the_nearest_possible_answer(model):
    table = crossed(duration_s=[0.05, 0.3], numerosity=[9], response=[4, 8, 13])
    problem, theta = set_up(table, 0.3, model=model, responses="4,8,13", guess="uniform")
    p = estimates(model, 9, 0.05)
    low = p[:5].sum() + p[5] / 2 if model == "scene" else stats.norm.cdf(6, 9, 1.8)
    expected = 0.7 * np.array([low, p[:10].sum() - low, p[10:].sum()]) + 0.1
    np.testing.assert_allclose(problem.likelihood.by_trial(theta)[:3], expected, atol=1e-4)


@given(st.integers(0, 1000), st.integers(1, 3000))
def test_the_total_is_the_sum_over_trials_however_many(seed, size):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {"participant": rng.integers(3, size=size).astype(str), "numerosity": rng.integers(1, 16, size)}
    )
    table = table.assign(response=rng.integers(1, 50, size), count=rng.choice([1, 1, 1, 2, 900], size))
    problem = Problem.of(Trials.of(table), ModelOptions(model="weber", published=True))
    theta = rng.normal([[-2], [-15]], 1, problem.likelihood.shape)
    expected = (
        (np.log(problem.likelihood.by_trial(theta)) * table["count"]).groupby(table.participant, sort=False).sum()
    )
    np.testing.assert_allclose(problem.likelihood.by_participant(theta), expected, rtol=1e-10)
    parts = [values for _, values in problem.likelihood.by_row_in_parts(theta[None], most_values=50)]
    np.testing.assert_array_equal(np.hstack(parts)[0], problem.likelihood.by_row(theta))


@pytest.mark.parametrize("bad", [np.nan, np.inf, -np.inf, 1e300])
def test_wild_parameters_never_index_outside_the_table(bad):
    problem, theta = set_up(crossed(numerosity=[3], duration_s=[0.05, 0.3], response=[3]), 0.1)
    found = problem.likelihood.by_row(np.where(np.eye(4, dtype=bool)[:3, :, None], bad, theta))
    assert np.all((found > 0) & (found <= 1))


def test_the_papers_lookup_takes_the_nearest_grid_point():
    problem, theta = set_up(crossed(numerosity=[6], duration_s=[0.05, 0.3], response=[6]), fix="pg=0")
    theta[2] += 0.01
    found = problem.likelihood_of(problem.trials.table, nearest=True).by_trial(theta)[0]
    assert found == pytest.approx(numerosity.predict(round(33 * 0.05**0.2, 1), 0.33, 6).p_exact[0], abs=1e-6)


def test_simulated_answers_follow_the_model():
    problem, theta = set_up(crossed(numerosity=[9], duration_s=[0.05, 0.3], response=[1]), 0.1)
    drawn = draw_answers(problem, problem.trials.table.loc[[0] * 20_000], theta[None], np.random.default_rng(0))[0]
    expected = 0.9 * estimates("scene", 9, 0.05) + 0.1 * PRIOR
    assert np.abs(np.bincount(drawn, minlength=50)[1:].cumsum() / 20_000 - expected.cumsum()).max() < 0.012


@pytest.mark.parametrize("model", ["scene", "scene-variable"])
@pytest.mark.parametrize("alpha", [0.01, 0.3, 1 / 3, 0.99])
def test_a_fixed_parameter_loses_its_axis_and_changes_no_probability(model, alpha):
    table = crossed(numerosity=[4, 11], duration_s=[0.05, 0.3], response=[3, 4, 9, 11])
    free, theta = set_up(table, 0.1, model=model)
    theta[2] = special.logit(alpha)
    fix = {"alpha": alpha} | ({"spread": 0.17} if model == "scene-variable" else {})
    fixed = Problem.of(free.trials, ModelOptions(model=model, published=True, fix=fix))
    assert fixed.likelihood.packed.table.strides[:2] == (0, 0)
    found = fixed.likelihood.by_trial(theta[[0, 1, -1]])
    np.testing.assert_allclose(found, free.likelihood.by_trial(theta), rtol=1e-5)


def test_a_table_that_is_too_large_is_refused_before_any_of_it_is_solved(monkeypatch):
    monkeypatch.delattr(Scene, "solve")
    table = crossed(numerosity=range(10, 190), numerosity_2=[30], duration_s=[0.1, 1], duration_2_s=[1], chose=[1])
    problem = Problem.of(Trials.of(table), ModelOptions(cells=400))
    with pytest.raises(numerosity.InputError, match=r"limit is 3 GB.*--fix alpha"):
        problem.likelihood_of(problem.trials.table)


def test_repeated_draws_are_those_of_fresh_batches():
    problem, theta = set_up(crossed(numerosity=[5, 9], duration_s=[0.05, 0.3], response=[1]), 0.1)
    table, thetas = problem.trials.table, np.tile(theta, (20, 1, 1))
    replier = Replier(problem, table)
    for seed in range(2):
        fresh = draw_answers(problem, table, thetas, np.random.default_rng(seed))
        np.testing.assert_array_equal(replier.draw(thetas, np.random.default_rng(seed)), fresh)


def rounded(percepts, chances, n, rounding, lowest=1, highest=2000):
    """The distribution of answers from `lowest` to `highest`."""
    x = (rounding / n) ** 3
    shares = -np.diff([1, 1 / (1 + x), 1 / (1 + 17 * x), 1 / (1 + 4000 * x), 0])
    found = np.zeros(highest + 1)
    for grain, share in zip((1, 5, 10, 50), shares, strict=True):
        for nudge in (-1e-9, 1e-9):
            answers = grain * np.maximum(np.round((percepts + nudge) / grain), 1)
            np.add.at(found, answers.clip(lowest, highest).astype(int), share * chances / 2)
    return found[lowest:]


def fine_percepts(n, t):
    edges = np.r_[np.arange(0, 2100, 0.25), np.inf]
    return edges[:-1] + 0.125, np.diff(two_regime(edges, n, t))


def range_guess(shown, highest, largest_count):
    edges, counts = np.r_[0, np.arange(1, highest) + 0.5, np.inf], np.arange(1, highest + 1)
    prior = (counts <= largest_count) / counts**2
    blurred = np.mean([np.diff(stats.lognorm.cdf(edges, 0.35, scale=n)) for n in shown], axis=0)
    return 0.7 * blurred + 0.3 * prior / prior.sum()


@pytest.mark.parametrize("model", ["scene", "scene-variable"])
@pytest.mark.parametrize("each_its_own", [False, True])
def test_a_tables_counts_are_rounded_and_end_at_the_grids_top(model, each_its_own):
    table = crossed(numerosity=[4, 15], duration_s=[0.05, 0.3], response=COUNTS)
    if each_its_own:
        table["duration_s"] += 1e-9 * np.arange(len(table))
    problem, theta = set_up(table, 0.1, 9.0, 0.3, model=model, published=False)
    expected = [
        0.9 * rounded(COUNTS, estimates(model, n, t), n, 9.0, highest=49) + 0.1 * range_guess([4, 15], 49, 49)
        for n in (4, 15)
        for t in (0.05, 0.3)
    ]
    np.testing.assert_allclose(problem.likelihood.by_trial(theta).reshape(4, 49), expected, atol=0.002)


def test_guessing_and_rounding_may_differ_between_the_rows_of_a_block():
    table = crossed(load=["high", "low"], numerosity=[15], duration_s=[0.05, 0.3], response=COUNTS)
    table["count"] = np.arange(len(table)) % 2 + 1
    values = 0.1, special.expit(1), 9.0, np.e, 0.3  # both slopes are 1
    problem, theta = set_up(table, *values, published=False, effect=["pg ~ load", "rounding ~ load"])
    expected = [
        (1 - pg) * rounded(COUNTS, estimates("scene", 15, t), 15, rounding, highest=49) + pg * range_guess([15], 49, 49)
        for pg, rounding in ((special.expit(special.logit(0.1) + load), 9 * np.exp(load)) for load in (-0.5, 0.5))
        for t in (0.05, 0.3)
    ]
    np.testing.assert_allclose(problem.likelihood.by_trial(theta).reshape(4, 49), expected, atol=0.0005)
    parts = [values for _, values in problem.likelihood.by_row_in_parts(theta[None], most_values=20)]
    np.testing.assert_array_equal(np.hstack(parts)[0], problem.likelihood.by_row(theta))


@pytest.fixture(scope="module")
def wide():
    table = crossed(numerosity=[3, 22, 180], duration_s=[0.05, 0.3], response=np.arange(1, 2001))
    problem, theta = set_up(table, 0.1, 25.0, 0.3, model="two-regime", published=False)
    guess = range_guess([3, 22, 180], 2000, 540)
    expected = [0.9 * rounded(*fine_percepts(n, t), n, 25.0) + 0.1 * guess for n in (3, 22, 180) for t in (0.05, 0.3)]
    return problem, theta, np.array(expected)


def test_answers_with_no_upper_end(wide):
    problem, theta, expected = wide
    found = problem.likelihood.by_trial(theta).reshape(6, -1)
    np.testing.assert_allclose(found[:, :-1], expected[:, :-1], rtol=2e-4, atol=1e-7)
    lumped = problem.likelihood_of(problem.trials.table.query("response == 300"), top=123).by_trial(theta)
    np.testing.assert_allclose(lumped, expected[:, 122:].sum(axis=1), atol=2e-5)


def test_drawn_and_expected_answers_follow_the_likelihood(wide):
    problem, theta, expected = wide
    stimuli = problem.trials.table.query("response == 1")
    drawn = draw_answers(problem, stimuli.loc[stimuli.index.repeat(20_000)], theta[None], np.random.default_rng(0))
    for answers, chances in zip(drawn.reshape(6, -1), expected, strict=True):
        shares = np.bincount(answers.clip(max=2000), minlength=2001)[1:] / len(answers)
        assert np.abs(np.cumsum(shares - chances)).max() < 0.012
    np.testing.assert_allclose(expected_answers(problem, stimuli, theta[None]), expected @ np.arange(1, 2001), 0.004)


def test_a_round_number_outside_the_possible_answers_gives_the_nearest():
    table = crossed(numerosity=[12], duration_s=[0.05, 0.3], response=np.arange(7, 19))
    problem, theta = set_up(table, 11.0, model="two-regime", published=False, responses="7-18", fix="pg=0")
    expected = rounded(*fine_percepts(12, 0.05), 12, 11.0, lowest=7, highest=18)
    np.testing.assert_allclose(problem.likelihood.by_trial(theta)[:12], expected, atol=1e-9)


@pytest.mark.parametrize(
    ("largest", "options", "guess", "rounding"),
    [
        (9, {}, "range", False),
        (10, {}, "range", True),
        (10, {"responses": "1-20"}, "range", True),
        (10, {"responses": "2,4,10"}, "range", False),
        (10, {"rounding": False}, "range", False),
        (10, {"published": True}, "prior", False),
        (9, {"published": True, "guess": "range", "rounding": True}, "range", True),
    ],
)
def test_the_defaults(largest, options, guess, rounding):
    problem = Problem.of(Trials.of(crossed(numerosity=[2, largest], response=[2])), ModelOptions.of(**options))
    assert (problem.options.guess, problem.options.rounding) == (guess, rounding)
    assert ("rounding" in problem.population.column_labels) == rounding


@pytest.mark.parametrize("model", ["log-normal", "weber", "two-regime"])
def test_cells_change_nothing_without_a_grid_and_a_typing_error_is_a_guess(model):
    rng = np.random.default_rng(0)
    shown = rng.integers(60, 9000, 300)
    trials = pd.DataFrame({"numerosity": shown, "response": np.round(shown * rng.lognormal(0, 0.15, 300))})
    options = {"model": model, "missing": "none", "rounding": False}
    clean = numerosity.mle(trials, **options).participants
    trials.loc[0, "response"] = 9_999_999
    typed, other = (numerosity.mle(trials, cells=cells, **options).participants for cells in (None, 20))
    pd.testing.assert_frame_equal(typed, other)
    assert typed["w"].item() == pytest.approx(clean["w"].item(), rel=0.02)
    assert typed["impossible_trials"].item() == 0


@pytest.mark.parametrize(
    ("model", "values"),
    [
        ("two-regime", {"scale": 0.9, "gamma": 0.8, "w": 0.2, "transition": 5.5}),
        ("power", {"k": 1.0, "lambda": 0.98, "a": 0.02}),
        ("number-line", {"bits": 4.2}),
    ],
)
def test_the_subitizing_limit_is_where_exact_answers_fall_to_nine_in_ten(model, values):
    curves = numerosity.psychophysics(model=model, **values)
    first = int(np.argmax(curves.p_exact.values <= 0.9))
    expected = np.interp(0.9, curves.p_exact[[first, first - 1]], [first + 1, first])
    assert first > 1
    assert curves.subitizing_limit.item() == pytest.approx(expected, abs=0.02)
