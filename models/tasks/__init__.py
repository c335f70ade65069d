"""The tasks, one a file. Reading imports them, so they import nothing that compiles."""
