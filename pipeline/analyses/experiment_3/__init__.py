"""The paper's analyses of people who did two tasks, which `fit` and `reproduce` both show."""
