"""The secret filter: how many generated credentials it holds back, and how often it errs.

    python benchmarks/secret_filter.py [--shapes FILE] [--seed N] [--errors] [FOLDER...]

A credential counts as held back whole when no four characters of it in a row are left. Each FOLDER
holds text without credentials (Markdown, or Claude Code transcripts); whatever is held back there
is counted as an alarm.
"""

import argparse
import base64
import json
import random
import re
import string
import time
import uuid
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from knight.workspace.secrets import PRIVATE_NOTE, PRIVATE_TEXT, redact

SHAPES = Path(__file__).parent / "data" / "credential-shapes.txt"
ALPHANUMERIC = string.ascii_letters + string.digits
WORDS = ["Summer", "tiger", "Maple", "dragon", "Lisbon", "coffee", "Rocket", "winter", "Piano"]
VENDORS = ["ghp_", "sk-proj-", "glpat-", "xoxb-1234567890-", "hf_", "AIza", "SG.", "acme_live_"]


def password(chance: random.Random, quotes: str) -> str:
    """As a generator or a person makes one. It holds no quote that would end its own."""
    signs = "".join(sign for sign in string.punctuation if sign not in quotes)
    if chance.random() < 0.25:
        return chance.choice(WORDS) + str(chance.randrange(10, 9999)) + chance.choice(["", *"!#$"])
    letters = ALPHANUMERIC + chance.choice([signs, signs, "!@#$%^&*", ""])
    return "".join(chance.choices(letters, k=chance.randint(10, 24)))


def key(chance: random.Random) -> str:
    """Hexadecimal, alphanumeric, base64 or a UUID."""
    data = chance.randbytes(chance.choice([16, 20, 24, 32, 48]))
    alphanumeric = "".join(chance.choices(ALPHANUMERIC, k=len(data) + 8))
    encoded = [encode(data).decode() for encode in (base64.b64encode, base64.urlsafe_b64encode)]
    return chance.choice([data.hex(), alphanumeric, *encoded, str(uuid.UUID(bytes=data[:16]))])


def card(chance: random.Random) -> str:
    """Sixteen digits that pass the Luhn check, in groups or not."""
    digits = [*chance.choice([[4, 1], [5, 3]]), *chance.choices(range(10), k=13)]
    total = sum(sum(divmod(2 * digit, 10)) for digit in digits[::2]) + sum(digits[1::2])
    number = "".join(map(str, [*digits, -total % 10]))
    return chance.choice(["", " ", "-"]).join(re.findall("....", number))


def cases(shapes: Path, seed: int, each: int) -> Iterator[tuple[str, str, str, str]]:
    """The group, shape, text and credential of each generated case."""
    chance, group = random.Random(seed), ""
    for shape in shapes.read_text(encoding="utf-8").splitlines():
        if re.fullmatch(r"\[[\w ]+\]", shape):
            group = shape[1:-1]
        elif not shape.startswith("# "):
            before, slot, after = re.split(r"<([PKVND])>", shape.replace("\\n", "\n"))
            for _ in range(each):
                secret = {
                    "P": password(chance, after[:1] + "\\" if after[:1] in ("'", '"') else ""),
                    "K": key(chance),
                    "V": chance.choice(VENDORS) + "".join(chance.choices(ALPHANUMERIC, k=36)),
                    "N": card(chance),
                    "D": str(chance.randrange(1000, 999999)),
                }[slot]
                yield group, shape, before + secret + after, secret


def is_held_back(text: str, secret: str) -> bool:
    """Whether no four characters of the credential in a row are left."""
    start = text.index(secret)
    hidden = {at for held in redact(text).held for at in range(held.start, held.end)}
    left = "".join(" " if at in hidden else "x" for at in range(start, start + len(secret)))
    return "xxxx" not in left


def texts_in(folder: Path) -> Iterator[str]:
    """Markdown files whole; of transcripts, each message, command and tool result."""

    def strings(value: object) -> Iterator[str]:
        if isinstance(value, str):
            yield value
        elif isinstance(value, list):
            for item in value:
                yield from strings(item)
        elif isinstance(value, dict):
            yield from strings(
                [value.get(name) for name in ("content", "text", "input", "command")]
            )

    for path in sorted(folder.rglob("*")):
        if path.is_file() and (path.suffix == ".md" or path.name == "METADATA"):
            yield path.read_text(encoding="utf-8", errors="replace")
        elif path.suffix == ".jsonl":
            for line in path.read_text(encoding="utf-8").split("\n"):
                yield from strings(json.loads(line or "{}").get("message"))


def main() -> None:
    """Print both figures."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--shapes", type=Path, default=SHAPES)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--each", type=int, default=100, help="credentials for each shape")
    parser.add_argument("--errors", action="store_true", help="list misses and alarms")
    args = parser.parse_args()
    tried, held, missed = Counter[str](), Counter[str](), dict[str, list[str]]()
    for group, shape, text, secret in cases(args.shapes, args.seed, args.each):
        tried.update([group, "all"])
        if is_held_back(text, secret):
            held.update([group, "all"])
        else:
            missed.setdefault(shape, []).append(secret)
    for group in sorted(tried, key="all".__eq__):
        print(f"{group:20}{held[group]:6} of {tried[group]:6}  {held[group] / tried[group]:.2%}")
    for shape, secrets in missed.items() if args.errors else ():
        print(f"  {len(secrets):3} missed in {shape}    {'  '.join(secrets[:3])}")
    for folder in args.folders:
        texts, alarms, started = set(texts_in(folder)), [], time.process_time()
        for text in texts:
            for found in redact(text).held:
                if found.kind not in (PRIVATE_NOTE, PRIVATE_TEXT):
                    before = text[max(0, found.start - 40) : found.start]
                    alarms.append(f"{before}⟦{text[found.start : found.end][:60]}⟧")
        megabytes, lines = sum(map(len, texts)) / 1e6, sum(text.count("\n") + 1 for text in texts)
        print(
            f"{folder.name}: {len(alarms)} alarms in {lines:,} lines, {megabytes:.1f} MB; "
            f"{(time.process_time() - started) / megabytes * 1000:.0f} ms a megabyte"
        )
        for alarm in sorted(set(alarms)) if args.errors else ():
            print(f"  {alarm!r}")


if __name__ == "__main__":
    main()
