"""Romanian."""

NAMES = "romanian română"
STEMMER = "romanian"

STOP_WORDS = """a acest această al ale am ar are au ca că când care cât câte câți ce cel cine cu
cum dar de despre din după e ea el era este eu fără fost în la lui mai mea meu nu o pe pentru prin
să sau se și şi sunt un unde unei unui"""

COURTESIES = "mulțumesc mersi salut bine"
