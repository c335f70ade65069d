"""Maximum likelihood for each participant, and comparisons by AIC."""
