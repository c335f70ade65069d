"""The tasks and observers that are known by name: the built-in ones, and users' own."""
