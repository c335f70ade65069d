"""The PyMC model, the samplers, when to stop them, and maximum likelihood."""
