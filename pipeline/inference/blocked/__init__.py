"""The default sampler: blocked Metropolis moves of participants and of their group."""
