"""The mathematics of the models: no reading, printing or plotting."""
