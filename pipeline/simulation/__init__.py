"""Planned experiments, and the answers that a model gives."""
