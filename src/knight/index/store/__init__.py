"""The SQLite file: its tables, keeping it in step with the files, and each caller's view of it."""
