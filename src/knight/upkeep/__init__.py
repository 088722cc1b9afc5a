"""Looking after a workspace: setup, adopt, upgrade, rollback, doctor and the heartbeat."""
