"""From reflections and conversations to candidates and rules."""
