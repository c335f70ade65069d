"""Compiled code that every observer and task shares."""
