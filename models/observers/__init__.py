"""The observers, one a file, and the scene model's solver."""
