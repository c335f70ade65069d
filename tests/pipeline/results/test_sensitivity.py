import pytest
from scipy.stats import norm

from numerosity.results.cautions.priors import power_scaled_shifts


def posterior(observed, prior_sd, power=1):
    """Of a normal mean, after one observation with sd 1, under a centred normal prior raised to a power."""
    precision = 1 + power / prior_sd**2
    return norm(observed / precision, precision**-0.5)


def shifts(observed, prior_sd):
    draws = posterior(observed, prior_sd).rvs(8000, random_state=1)
    return power_scaled_shifts({"mu": draws}, norm.logpdf(draws, scale=prior_sd)).iloc[0]


@pytest.mark.parametrize(("observed", "prior_sd"), [(1, 10), (2, 2), (-2, 1)])
def test_shifts_match_the_conjugate_normal_posterior(observed, prior_sd):
    found, before = shifts(observed, prior_sd), posterior(observed, prior_sd)
    for name, power in [("wider", 0.5), ("narrower", 2)]:
        exact = (posterior(observed, prior_sd, power).mean() - before.mean()) / before.std()
        assert found[name] == pytest.approx(exact, rel=0.1)
    assert found["reliable"]


def test_a_shift_beyond_the_draws_is_not_reliable():
    assert not shifts(observed=20, prior_sd=1)["reliable"]
