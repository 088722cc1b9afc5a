"""Periodic maintenance: its report, its schedule, log archiving and notifications."""
