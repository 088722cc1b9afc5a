"""The sample's sources and notes: each path, how many days ago it was saved, and its text."""


def _note(title: str, kind: str, tags: str, *lines: str, status: str = "") -> str:
    state = f"status: {status}\n" if status else ""
    top = f"---\ntitle: {title}\ntype: {kind}\ntags: [{tags}]\n{state}---\n\n# {title}\n\n"
    return top + "".join(f"- {line}\n" for line in lines)


_USER = """\
# User

This is a sample workspace. Its owner and everything in it are made up.

- Name: the sample user
- Work: builds websites for small shops
- Eats no meat, and likes short answers in metric units
"""

_MEMORY = """\
# Memory

## Important Decisions

- Client sites stay plain HTML unless there is a reason, because their owners must maintain them.
- No new client work starts before the [[Half Marathon]] is run.

## Lasting Facts

- Night trains are preferred to flying, even when they cost more.
- The left knee needs a rest day after every long run.
"""

_PROJECTS = """\
# Projects

## Active Projects

| Name | Status | Priority | One-liner |
|---|---|---|---|
| [[Bakery Website]] | 🟢 active | high | Online orders before the spring fair |
| [[Half Marathon]] | 🟢 active | medium | Finish in under two hours |
| [[Allotment]] | 🟡 held | low | Resting until the frosts end |

## Archived Projects
"""

_RULES = """\
# Learned Rules

1. State the time zone with every time.
2. Check recipes for meat before suggesting them.
"""

_REFERENCES = "memory/references"
_BAKERY = "memory/projects/bakery-website"
_RUNNING = "memory/projects/half-marathon"
_GARDEN = "memory/projects/allotment"

# fmt: off
NOTES = {
    "USER.md": (34, _USER),
    "MEMORY.md": (1, _MEMORY),
    "PROJECTS.md": (7, _PROJECTS),
    "memory/ai-patterns.md": (14, _RULES),
    f"{_BAKERY}/main.md": (0, _note(
        "Bakery Website", "project", "bakery, work",
        "[goal] Customers order bread online and collect it the next morning",
        "depends_on [[Hosting]]", "depends_on [[Payments]]", "follows [[Release Checklist]]",
        "[x] Menu page", "[x] Allergen labels", "[ ] Photograph the loaves", status="active",
    )),
    f"{_BAKERY}/order-form.md": (4, _note(
        "Order Form", "spec", "bakery",
        "[requirement] It works on a phone, with no account",
        "[requirement] Each loaf lists its allergens",
        "part_of [[Bakery Website]]", "hands_over_to [[Payments]]",
    )),
    f"{_BAKERY}/payments.md": (24, _note(
        "Payments", "decision", "bakery",
        "[decision] A hosted checkout page takes the payment, so we never store card numbers",
        "[cost] 1.5% of each order", "part_of [[Bakery Website]]",
    )),
    f"{_BAKERY}/hosting.md": (27, _note(
        "Hosting", "decision", "bakery",
        "[decision] One small server, since the bakery has forty orders a day at most",
        "protected_by [[Backups]]",
    )),
    f"{_BAKERY}/launch.md": (0, _note(
        "Announce the launch", "task", "bakery",
        "[ ] Print a poster for the counter", "[ ] Write to the regulars",
        "part_of [[Bakery Website]]", "blocked_by [[Order Form]]", status="active",
    )),
    f"{_RUNNING}/main.md": (1, _note(
        "Half Marathon", "project", "running",
        "[goal] Finish in under two hours", "follows [[Training Plan]]",
        "[x] Enter the race", "[ ] Run 18 km once", status="active",
    )),
    f"{_RUNNING}/training-plan.md": (14, _note(
        "Training Plan", "plan", "running",
        "[method] Two easy runs and one long run a week, the long one growing by 2 km",
        "requires [[Knee Exercises]]", "uses [[Running Shoes]]",
    )),
    f"{_RUNNING}/knee-exercises.md": (21, _note(
        "Knee Exercises", "note", "running, health",
        "[advice] The physio says to stop running when the knee hurts, and to ice it that evening",
        "[method] Three sets of ten step-downs and wall sits", "supports [[Half Marathon]]",
    )),
    f"{_RUNNING}/running-shoes.md": (14, _note(
        "Running Shoes", "note", "running",
        "[fact] Size 42, wide; replace them after 700 km",
    )),
    f"{_GARDEN}/main.md": (20, _note(
        "Allotment", "project", "garden",
        "[fact] Four beds on clay; the north one is shaded after three",
        "follows [[Planting Calendar]]", "uses [[Compost]]", "[ ] Mend the shed roof",
        status="held",
    )),
    f"{_GARDEN}/planting-calendar.md": (7, _note(
        "Planting Calendar", "plan", "garden",
        "[method] Garlic in autumn, broad beans in February, tomatoes after the last frost",
        "supplies [[Lentil Soup]]",
    )),
    f"{_GARDEN}/compost.md": (28, _note(
        "Compost", "note", "garden",
        "[method] Two parts brown to one part green, turned monthly", "part_of [[Allotment]]",
    )),
    f"{_REFERENCES}/release-checklist.md": (17, _note(
        "Release Checklist", "guide", "work",
        "[method] Run the tests, take a backup, deploy, then place one real order",
        "requires [[Backups]]",
    )),
    f"{_REFERENCES}/backups.md": (6, _note(
        "Backups", "guide", "work",
        "[fact] Every site is copied at 02:00 UTC, and copies are kept for thirty days",
    )),
    f"{_REFERENCES}/sourdough.md": (24, _note(
        "Sourdough", "recipe", "cooking",
        "[method] 500 g flour, 350 g water, 100 g starter and 10 g salt, proved overnight",
        "pairs_with [[Lentil Soup]]",
    )),
    f"{_REFERENCES}/lentil-soup.md": (13, _note(
        "Lentil Soup", "recipe", "cooking",
        "[method] Red lentils, leeks and cumin for 25 minutes, with lemon at the end",
    )),
    f"{_REFERENCES}/lisbon-trip.md": (10, _note(
        "Lisbon Trip", "plan", "travel",
        "[plan] Five days in May, the week after the [[Half Marathon]]",
        "[x] Book the train", "[ ] Find a room near the river",
    )),
}
# fmt: on
