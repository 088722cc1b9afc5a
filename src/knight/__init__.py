"""Knight: a local-first context hub for personal AI agents. `knight.hub.Hub` is the Python API."""

__version__ = "2.0.0"
