"""Words that say nothing about the subject of a sentence."""

import re

from knight.language import terms

# Every lesson is told in these words, so they say nothing about which one it is.
_COMMONPLACE = """always never first anything every use uses used user users make made sure please
forgot forget wrong next dont didnt doesnt prefer prefers like likes instead without also failed"""

# The commonest words of Spanish, Portuguese, French, Italian, German and Dutch.
_OTHER_LANGUAGES = """de la el los las del que en un una por para con se al antes sin nao da dos em
uma com ao os le les des du et une pas pour avec dans sur avant il di che non della prima der die
das und nicht mit den dem ein eine zu vor ist im auf ohne het een van niet voor"""

_FOREIGN = frozenset(_OTHER_LANGUAGES.split())

_FILLERS = terms.STOP_WORDS | _FOREIGN | frozenset(_COMMONPLACE.split())


def is_filler(word: str) -> bool:
    """Whether a folded word carries no subject."""
    return word in _FILLERS


def is_foreign(text: str) -> bool:
    if 3 * len(re.findall(r"[^\W\x00-\u024f]", text)) > len(re.findall("[A-Za-z]", text)):
        return True
    words = terms.fold(text).split()
    return sum(w in _FOREIGN for w in words) > sum(w in terms.STOP_WORDS for w in words)
