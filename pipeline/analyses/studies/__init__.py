"""Simulation studies: many independent jobs, on local cores or a cluster."""
