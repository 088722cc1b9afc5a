"""Portuguese."""

NAMES = "portuguese português"
STEMMER = "portuguese"

STOP_WORDS = """a à ao aos as até com como da das de do dos e é ela ele eles em entre era essa
esse esta está este estou eu foi foram há isso já mais mas me meu meus minha muito na não nas no
nos o onde ou para pela pelo por porque quais qual quando quantos que quem são se sem ser seu
sobre sou sua também tem tenho um uma você"""

COURTESIES = "obrigado obrigada olá sim favor continua perfeito"
