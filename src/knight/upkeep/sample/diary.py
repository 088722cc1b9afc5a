"""The sample's daily notes and reflections, each by how many days ago it was written."""

DAYS = {
    34: ("Took on the [[Bakery Website]]. They want orders online before the spring fair.",),
    32: (
        "[decision] The order form is plain HTML, with no framework #bakery",
        "Signed up for the [[Half Marathon]].",
    ),
    31: ("Ran 5 km, slowly. The [[Training Plan]] starts here.",),
    28: (
        "Dug over the north bed on the [[Allotment]] and turned the [[Compost]].",
        "[fact] The allotment's water is off until April",
    ),
    27: ("Compared hosts for the bakery; wrote it up in [[Hosting]].",),
    25: ("Ran 8 km. My left knee ached on the way down the hill.",),
    24: (
        "[decision] Card payments go through a hosted checkout page, see [[Payments]] #bakery",
        "Baked from [[Sourdough]]; too dense, the kitchen was cold.",
    ),
    21: ("Saw the physio about my knee and wrote down the [[Knee Exercises]].",),
    20: (
        "Planted garlic where the [[Planting Calendar]] says.",
        "Chose dates for [[Lisbon Trip]].",
    ),
    18: ("Shipped the menu page. It broke the basket, which the tests would have caught.",),
    17: ("Wrote the [[Release Checklist]] so that it does not happen again.",),
    14: (
        "Ran 12 km with no pain, in the new [[Running Shoes]].",
        "[preference] Long runs go on Sunday mornings",
    ),
    13: ("Cooked [[Lentil Soup]] with the last of the leeks from the [[Allotment]].",),
    11: (
        "The bakery approved the [[Order Form]], and asked for allergen labels.",
        "[decision] Orders close at 16:00 on the day before collection #bakery",
    ),
    10: ("Booked the night train for the [[Lisbon Trip]], a lower berth.",),
    7: ("Ran 14 km at an even pace.", "Ordered seeds from the [[Planting Calendar]]."),
    6: ("Tested a restore from the [[Backups]]; it took nine minutes.",),
    4: ("Allergen labels are live on the [[Order Form]].", "Fed the [[Sourdough]] starter."),
    3: ("[fact] The spare key to the shed is under the blue flowerpot",),
    1: (
        "Ran 16 km, the longest yet, and did the [[Knee Exercises]] after.",
        "The bakery took its first ten orders through the site.",
    ),
    0: ("Went through the launch list for the [[Bakery Website]].", "[ ] Send the invoice"),
}

DUE = (
    (-1, "Return the library books"),
    (3, "Pay the allotment rent 🔁 every year"),
    (60, "Renew the passport"),
)
"""Tasks, each with how many days from now it falls due."""

REFLECTIONS = (
    (30, "Booking a call", "Gave the time in the wrong time zone", "State the time zone"),
    (26, "Planning a meeting", "Used the wrong time zone in the invite", "State the time zone"),
    (18, "Shipping the menu page", "Deployed without running the tests", "Run the tests first"),
    (15, "Suggesting dinner", "The recipe had bacon in it", "Check recipes for meat"),
    (12, "Changing the basket", "Pushed without running the tests", "Run the tests before a push"),
    (9, "Writing to the bakery", "The email was far too long", "Keep emails to five lines"),
    (5, "Adding allergen labels", "Forgot to run the tests", "Run the tests before deploying"),
    (2, "Replying about the invoice", "The email ran too long again", "Keep emails to five lines"),
)
"""Days ago, context, what failed, and what to do next time."""
