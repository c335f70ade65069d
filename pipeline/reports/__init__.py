"""The sections of a fit's page."""
