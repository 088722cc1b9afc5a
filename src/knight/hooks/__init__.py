"""What Knight does when an agent runs one of its hooks."""
