"""A finished fit: how it is made, stored and summarised, and what to be careful of."""
