"""Further published results of Cheyette, Wu & Piantadosi (2024), from the paper and its supplement."""

# The recovery study: uniform ranges of the true parameters, and their correlations with the estimates.
RECOVERY_PARTICIPANTS = 200
RECOVERY_RANGES = {"a": (10.0, 90.0), "k": (0.01, 0.99), "alpha": (0.1, 0.9)}
RECOVERY_GUESSING = 0.01
RECOVERY = {
    "estimation": {"a": 0.92, "k": 0.87, "alpha": 0.96},
    "localization": {"a": 0.91, "k": 0.76, "alpha": 0.87},
}

# Experiment 1: the correlation of human and model accuracy over the 45 numerosities and durations.
ACCURACY_AGAINST_MODEL = 0.96
# Experiment 2: Figure 6's model line at 15 items and 50 ms, as measured from the figure.
FIGURE_6_LINE = 11.1
# Experiment 2: summed maximum log-likelihoods, and the summed AIC in favour of the scene model.
LOG_LIKELIHOODS = {"scene": -14_129, "weber": -16_166, "weber-time": -15_428}
AIC_OVER_WEBER = {"weber": 3_974, "weber-time": 2_498}
# Experiment 3: correlations across people between the two tasks.
ACCURACY_ACROSS_TASKS = 0.63
CAPACITY_ACROSS_TASKS = 0.65

# Free alpha against alpha = 0.5: the summed AIC in its favour, and how many of 100 participants favour it.
AIC_OVER_HALF = {"exp1": 223, "exp2": 1_410, "exp3": 855}
FAVOUR_FREE_ALPHA = {
    "exp1": {"localization": 62},
    "exp2": {"estimation": 99},
    "exp3": {"estimation": 100, "localization": 83},
}

# Figure S7: the coefficient of variation that the text gives for two subitizing ranges.
ACUITY_AT_RANGE = {2: 0.27, 4: 0.21}
# Figure S8: the fit to the infants of Feigenson, Carey & Hauser (2002), and the pairs that they chose between.
INFANTS = {"bits": 12.9, "alpha": 0.21, "pg": 0.36}
INFANT_PAIRS = ((1, 2), (2, 3), (3, 4), (2, 4), (3, 6))
