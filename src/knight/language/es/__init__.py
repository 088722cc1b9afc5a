"""Spanish."""

NAMES = "spanish español"
STEMMER = "spanish"

STOP_WORDS = """a al algo como cómo con cuál cuáles cuando cuándo cuánta cuántas cuánto cuántos de
del desde donde dónde durante el él ella ellos en entre era es esa ese eso esta está están este
esto estoy fue fueron ha han hasta hay la las le les lo los más me mi mí mis muy no nos o para
pero por porque puedes qué que quién quiénes se ser si sí sin sobre son soy su sus también te
tengo tiene tu un una uno y ya yo"""

COURTESIES = "gracias hola vale favor sigue continúa perfecto bien"
