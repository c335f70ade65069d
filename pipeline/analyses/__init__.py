"""What users call: a file or folder for each command."""
