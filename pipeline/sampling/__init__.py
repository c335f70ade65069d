"""Inference by sampling: the PyMC model, the blocked step method, NUTS, and when to stop."""
