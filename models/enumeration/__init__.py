"""Cate's model of enumeration: latent percepts, their cumulative link model, and the test for one process."""
