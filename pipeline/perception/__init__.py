"""Psychophysics as labelled arrays, for given parameters or over a posterior."""
