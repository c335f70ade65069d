"""The checks of a fit, one a file. Each gives cautions."""
