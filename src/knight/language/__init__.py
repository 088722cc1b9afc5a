"""What depends on a human language: search terms, date phrases and the cues of a statement."""
