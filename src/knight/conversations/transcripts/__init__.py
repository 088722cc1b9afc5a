"""Agents' past conversations and memory files: finding them, and a small reader for each kind."""
