"""What depends on a human language: search terms, date phrases and the cues of a statement.

Each language is a module named by its ISO 639-1 code, which holds only data. `cues` reads them,
and the other modules here hold the logic that all languages share.
"""
