"""What can be measured of how well each candidate passage answers a question."""

import numpy as np

from knight.index.embedding.embedder import CODE_BITS, Floats, Sense
from knight.index.search.candidates import REACH, saturation, surroundings
from knight.index.search.corpus import Corpus, Text
from knight.index.search.question import Reading
from knight.index.store.rows import Ints, among
from knight.language.cues import pattern
from knight.language.terms import is_unspaced, terms
from knight.workspace.patterns import regex

Signals = dict[str, Floats]

UNLIKE, ALIKE = 0.2, 0.7
"""How a word's absence and its presence count, on the scale of the model's token similarity."""

LONG_NOTE = 20
"""A longer note has no more advantage over a short one than a note of this many passages."""
VAGUE_PASSAGE = {False: 0.3, True: 0.42}
"""A passage this near to made-up words is not understood, by whether the model is multilingual."""

LENGTHS = (5, 100)
"""Between these counts of terms, a longer passage has more chances to resemble any question."""

_BITS = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1).astype(np.float32)

# I, my, we or our. A pattern that starts with `\b` would be tried at every character.
_FIRST_PERSON = regex(r"[IiMmWwOo](?<!\w.)(?:(?<=[Ii])|(?<=[Mm])y|(?<=[Ww])e|(?<=[Oo])ur)\b")
_LABEL = regex(r"[\W\d_]{0,12}([^:|\]\n]{1,40}?)[*_` ]{0,3}[:|\]]")


class Pool:
    """Candidate rows in ascending order, each with its place in its note."""

    def __init__(self, corpus: Corpus, rows: Ints) -> None:
        self.rows = rows
        owners = corpus.rows.note[rows]
        opens = np.diff(owners, prepend=0) != 0
        sizes = surroundings(corpus, rows[opens], LONG_NOTE)[1].sum(1).clip(max=LONG_NOTE)
        self.sizes: Floats = sizes[np.cumsum(opens) - 1].astype(np.float32)
        """How many passages each row's note has, up to `LONG_NOTE`."""

        wanted = np.arange(-REACH, REACH + 1)[:, None] + rows
        places = rows.searchsorted(wanted).clip(max=len(rows) - 1)
        self._present = (rows[places] == wanted) & (owners[places] == owners)
        self._places = np.where(self._present, places, np.arange(len(rows)))

    def window(self, values: Floats, before: int, after: int) -> Floats:
        """Stacks the values of each row's neighbours. A missing neighbour repeats the row's own."""
        return values[self._places[REACH - before : REACH + after + 1]]

    def window_sum(self, values: Floats, reach: int) -> Floats:
        """Sums over each row and the neighbours that it has."""
        present = self._present[REACH - reach : REACH + reach + 1].astype(np.float32)
        sums: Floats = np.einsum("wr,wr...->r...", present, self.window(values, reach, reach))
        return sums


def measure(corpus: Corpus, reading: Reading, pool: Pool) -> Signals:
    """The signals that need no text, each with a value for every row of the pool.

    `keywords` count the question's terms as written; `words` credit their nearest tokens.
    """
    rows, shares = pool.rows, reading.weights / reading.mass
    counts = np.zeros((len(rows), len(reading.terms)), np.float32)
    for at, term in enumerate(reading.terms if reading.by_keyword else ()):
        if len(term.rows):
            places = term.rows.searchsorted(rows).clip(max=len(term.rows) - 1)
            counts[:, at] = term.counts[places] * (term.rows[places] == rows)
        counts[:, at] += among(rows, term.headed)
    own, named = counts.clip(max=1) @ shares, counts.clip(max=1) @ reading.identifiers
    # What a title or heading says holds for every passage under it, however far.
    headings = reading.headings(rows)
    counts = np.maximum(counts, headings)
    present = counts.clip(max=1)
    lengths = pool.window_sum(reading.relative_lengths(rows), 2) / np.float32(5)
    alike, share = _likeness(corpus, reading, rows, present)
    alike = np.where(headings, alike.clip(ALIKE), alike)
    # A short line among long ones is credited with their words, so it must not count as short.
    extent = corpus.rows.length[rows].astype(np.float32)
    extent = np.maximum(extent, pool.window(extent, 1, 1).max(0) / 3)
    date = reading.closeness(rows)
    if len(reading.mentions):
        date[among(rows, np.sort(reading.mentions))] = 1
    return {
        "keywords": own,
        "keywords_near": pool.window(present, 1, 1).max(0) @ shares,
        "bm25_near": saturation(pool.window_sum(counts, 2), lengths[:, None]) @ shares,
        "words": alike @ share,
        "words_before": pool.window(alike, 2, 0).max(0) @ share,
        "words_around": pool.window(alike, REACH, REACH).max(0) @ share,
        "identifier": named,
        "date": date * reading.date_stress,
        "note_size": np.log(pool.sizes),
        "length": np.log(extent.clip(*LENGTHS) / np.float32(10)),
        "translated": reading.translated(rows),
        **_meaning(corpus, reading, pool, own),
    }


def read(reading: Reading, texts: list[Text]) -> Signals:
    """The signals that need the passages' text."""
    asked = {term.text for term in reading.terms}
    values = []
    for text in texts:
        label = _LABEL.match(text.content)
        values.append(
            (
                label is not None and not asked.isdisjoint(terms(label[1])),
                reading.asks_when and bool(pattern("dates.TELLS_WHEN").search(text.content)),
                bool(_FIRST_PERSON.search(text.content)),
                text.content.rstrip().endswith("?"),
            )
        )
    names = ("label", "time", "first_person", "asks")
    return dict(zip(names, np.array(values, np.float32).T, strict=True))


def weigh(inputs: Signals, weights: dict[str, float]) -> Floats:
    """The weighted sum of those inputs that have been measured."""
    total = np.zeros_like(inputs["name"])
    for name, weight in weights.items():
        if name in inputs:
            total += weight * inputs[name]
    return total


def _likeness(
    corpus: Corpus, reading: Reading, rows: Ints, present: Floats
) -> tuple[Floats, Floats]:
    """Late interaction: how near each row's best token comes to each term, and the terms' shares.

    Where the model cannot tell (it is off, lacks the word, or has not reached the row), whether
    the term is there stands in.
    """
    alike = UNLIKE + (ALIKE - UNLIKE) * present
    weights = reading.weights.copy()
    for at, term in enumerate(reading.terms):
        if not term.occurs:
            weights[at] *= 0.5  # Often a word that only frames the question: "kind", "mention".
    meaning = reading.meaning
    if meaning and (spans := token_spans(reading, meaning)):
        codes = corpus.codes(rows)
        states = meaning.states[:, :CODE_BITS]
        norms = np.linalg.norm(meaning.states, axis=1)
        sizes = np.array([len(code) for code in codes], np.intp) // -(-states.shape[1] // 8)
        averaging = np.zeros((len(states), len(spans)), np.float32)
        for column, span in enumerate(spans.values()):
            averaging[span, column] = 1 / (span.stop - span.start)
        columns = list(spans)
        if sizes.any():
            tokens = averaging.any(1)
            best = _best_matches(states[tokens], b"".join(codes), sizes[sizes > 0])
            alike[np.ix_(sizes > 0, columns)] = meaning.traits.rescaled(best) @ averaging[tokens]
        # The model gives the words that matter longer states; words that overlap share one vote.
        directions = averaging.T @ meaning.states
        directions /= np.linalg.norm(directions, axis=1, keepdims=True)
        stress = norms @ averaging / ((directions @ directions.T).clip(0) ** 2).sum(1)
        weights[columns] *= stress / stress.mean()
    return alike, weights / max(float(weights.sum()), 1e-9)


def token_spans(reading: Reading, meaning: Sense) -> dict[int, slice]:
    """The question's tokens for each term that the model has a word for, by the term's place."""
    known = {
        found[-1]: span
        for word, span in meaning.words.items()
        if len(found := terms(word)) == 1 or (len(word) == 2 and is_unspaced(word))
    }
    return {at: known[term.text] for at, term in enumerate(reading.terms) if term.text in known}


def _best_matches(states: Floats, codes: bytes, sizes: Ints) -> Floats:
    """For each passage and state, the highest cosine with one of the passage's tokens."""
    width = states.shape[1]
    packed = np.frombuffer(codes, np.uint8).reshape(int(sizes.sum()), -1)
    units = np.zeros((len(states), 8 * packed.shape[1]), np.float32)
    units[:, :width] = states / np.linalg.norm(states, axis=1, keepdims=True)
    # What each value of each byte adds to the products, which spares unpacking the tokens' bits.
    tables = _BITS @ units.T.reshape(-1, 8, len(states))
    products = tables[0].take(packed[:, 0], axis=0)
    for table, values in zip(tables[1:], packed.T[1:], strict=True):
        products += table.take(values, axis=0)
    highest = np.maximum.reduceat(products, np.cumsum(sizes) - sizes)
    # A vector's signs keep sqrt(2/pi) of its cosine with another, on average.
    cosines: Floats = (2 * highest - units.sum(1)) * np.float32((np.pi / 2 / width) ** 0.5)
    return cosines


def _meaning(corpus: Corpus, reading: Reading, pool: Pool, keywords: Floats) -> Signals:
    # A row that has no vector is given the cosine that its keywords suggest.
    cosine = topic = 0.1 + 0.5 * keywords
    understood = np.zeros(len(pool.rows), np.bool_)
    if meaning := reading.meaning:
        vectors = corpus.vectors(pool.rows, len(meaning.vector))
        embedded = vectors.any(1)
        if reading.is_understood:
            vagueness = meaning.traits.rescaled(vectors @ meaning.traits.nonsense)
            understood = embedded & (vagueness < VAGUE_PASSAGE[meaning.multilingual])
        cosine = np.where(embedded, meaning.traits.rescaled(vectors @ meaning.vector), cosine)
        # Feedback: the nearest passages say what the question is about in the notes' own words.
        _, text, copies = np.unique(
            corpus.rows.key[pool.rows], return_inverse=True, return_counts=True
        )
        votes = np.exp((cosine - cosine.max()) / 0.05) / copies[text].astype(np.float32)
        echo = meaning.traits.rescaled(vectors @ (votes / votes.sum() @ vectors))
        common = meaning.traits.rescaled(vectors @ vectors.mean(0))
        topic = cosine + np.where(embedded, echo - 0.5 * common, cosine)
    ones = np.ones_like(cosine)
    return {
        "meaning": cosine,
        "meaning_around": pool.window_sum(cosine, REACH) / pool.window_sum(ones, REACH),
        "topic": topic,
        "understood": understood.astype(np.float32),
    }
