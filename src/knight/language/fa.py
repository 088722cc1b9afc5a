"""Persian."""

NAMES = "persian farsi فارسی"
STEMMER = "persian"
SCRIPT = "\u0600-\u06ff"

STOP_WORDS = """آن آیا از است این با برای بود به تا چرا چطور چند چه چیست در را شد شده که کجا کدام
کی ما من می هم و یا یک"""

COURTESIES = "ممنون سلام بله باشه"
