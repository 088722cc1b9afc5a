"""The OpenClaw plugin: thin JavaScript in `js/`, and the bridge that answers it."""
