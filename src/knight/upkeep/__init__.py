"""Looking after a workspace: setup, upgrades, health and the heartbeat."""
