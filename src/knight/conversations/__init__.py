"""Conversations in and out: capture, import, the brief and recall."""
