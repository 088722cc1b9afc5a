"""Questions about the workspace as a whole, which the dashboard asks."""
