"""`python -m knight`, the form that agents' settings use."""

from knight.cli import run

run()
