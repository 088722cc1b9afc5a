"""Markdown in, values out: the note grammar, names, edits and schemas. Nothing here does I/O."""
