"""Trials joined to a model, and packed for its likelihood."""
