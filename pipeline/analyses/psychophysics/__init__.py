"""The paper's psychophysics as labelled arrays, for given parameters or over a posterior."""
