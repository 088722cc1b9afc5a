"""A conversation with Claude that has the context, tools, recall and capture of any agent."""
