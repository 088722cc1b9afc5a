"""How an agent speaks of the user in a fact that it remembers."""

USER = "usuario usuaria"
