"""Indonesian."""

NAMES = "indonesian indonesia"
STEMMER = "indonesian"

STOP_WORDS = """adalah akan aku anda apa apakah atau bagaimana bahwa berapa bisa dalam dan dari
dengan di dia ini itu juga kami kamu kapan karena ke kita mana mengapa mereka oleh pada saya
sebagai siapa sudah tentang tidak untuk yang"""

COURTESIES = "terima kasih halo tolong lanjut baik"
