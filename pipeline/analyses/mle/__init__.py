"""`mle`: maximum likelihood for each participant, and comparisons by AIC."""
