"""Cate's model of enumeration: perceived numerosity, and the test for one process or several."""

from numerosity.enumeration.latent import enumeration_accuracy, response_distribution, simulate_enumeration
from numerosity.enumeration.results import ClmResult
from numerosity.enumeration.run import clm

__all__ = ["ClmResult", "clm", "enumeration_accuracy", "response_distribution", "simulate_enumeration"]
