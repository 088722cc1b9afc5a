"""The words that show what a piece of advice is for and against."""

NEGATIONS = """not never no dont doesnt cant cannot shouldnt wont isnt avoid avoids stop dislike
dislikes hate hates instead rather"""

CONTRASTS = "but"

CHOOSING = "use uses using prefer prefers preferred"

LIKING = "like likes love loves want wants"

CONDITIONS = "without unless until before forget skip omit"
"""With one of these, a negation is for something: "never push without testing"."""

MEANS = "with in via as"

SCALES = {
    "length": (
        "short shorter brief concise terse succinct",
        "long longer detailed verbose thorough",
    ),
    "tone": ("formal", "informal casual"),
    "order": ("before", "after"),
    "amount": ("more", "less fewer"),
    "shade": ("dark", "light"),
    "hour": ("morning mornings", "afternoon afternoons evening evenings"),
    "switch": ("enable", "disable"),
    "units": ("metric celsius", "imperial fahrenheit"),
}
"""The two ends of each scale."""

COMMONPLACE = """always never first anything every use uses used user users make made sure please
forgot forget wrong next dont didnt doesnt prefer prefers like likes instead without also failed"""
"""Every lesson is told in these words, so they say nothing about which one it is."""
