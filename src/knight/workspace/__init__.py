"""Where a workspace is, how it is configured, and the only code that writes to it."""
