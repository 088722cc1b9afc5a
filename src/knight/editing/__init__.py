"""What the note operations stand on: finding a note, the caller's limits, drafts and moves."""
