"""How a project's status is worded."""

STATUS = r"status|stand"
ACTIVE = r"\b(?:aktive?|laufende?|läuft|in arbeit)\b"
DENIAL = r"\b(?:nicht|war|früher)\b"
STOPPED = r"(?:pausiert|inaktiv|ruht)\b.*|abgeschlossen|erledigt|eingestellt|läuft nicht.*"
ARCHIVE = r"archiv"
