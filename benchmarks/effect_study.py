"""Recovery of a within-participant and a between-group effect on capacity, and the coverage of two null effects."""

from common import conclude
from scipy.stats import binom

import numerosity

FITS = 100


def main():
    table = numerosity.design(
        "estimation",
        "results/effect-study",
        participants=24,
        repeats=1,
        within="load=high,low",
        between=["group=control,patient", "site=north,south"],
        effect=["a ~ load + group + site", "alpha ~ load"],
        truth={"beta_a[load=low]": 4, "beta_a[group=patient]": -6},
        fits=FITS,
    )
    table = table[table["parameter"].str.contains(r"^beta_|^subitizing_limit.* vs ")]
    table = table[["parameter", "truth", "estimate", "width", "coverage", "power", "converged"]]
    low, high = binom.interval(0.99, FITS, 0.95)
    conclude(table.assign(met=(table["coverage"] * FITS).round().between(low, high)))


if __name__ == "__main__":
    main()
