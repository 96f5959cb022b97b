"""Tell, with no model, whether a text seems to break a constraint. It reads English, and prefers silence to noise."""

import re
from collections.abc import Callable
from typing import NamedTuple

from loomworks.language.dates import NamedDate, named_dates, without_dates
from loomworks.language.words import content_terms, fold, sentence_spans, stem, terms
from rooms.memory.answers.checks import is_negated

CEILING = re.compile(
    r"\b(?:under|below|at most|up to|within|max(?:imum)?|cap(?:ped)?|limit(?:ed)?|less than|fewer than"
    r"|(?:not?|never|cannot|nothing)\b.{0,40}?\b(?:exceed|over|above|(?:more|longer|higher) than))\b"
)
FLOOR = re.compile(r"\b(?:at least|min(?:imum)?|(?:not?|never)\b.{0,40}?\b(?:below|under|(?:less|fewer) than))\b")
DEADLINE = re.compile(r"\b(?:by|before|no later than|deadline)\b")
BAN = re.compile(r"\b(?:never|avoid|cannot|not|no|without)\b|n't\b")
BANNED_AFTER = re.compile(r"\b(?:(?:is|are) (?:not (?:allowed|permitted)|forbidden|prohibited|banned|out of scope))")
REFUSAL = re.compile(r"\b(?:avoid|reject|rul\w+ out|dropp|bann|forbid|prohibit|instead of|decided against|stopp)")
DEMAND = re.compile(r"\b(?:must|shall|should|always|only|ha(?:s|ve) to|needs? to)\b")
AMOUNT = re.compile(
    r"(?P<sign>[$€£])?\s?(?<![\w.:-])(?P<figure>\d+(?:,\d{3})*(?:\.\d+)?)(?:\s?(?P<scale>k|m|thousand|million)\b)?"
    r"[\s-]?(?P<unit>%|[$€£]|[a-z]+)?"
)
NAME = re.compile(r"(?<=[\w,] )[A-Z][\w+#]+")

SCALES = {"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6}
# Each unit as a multiple of the one that it is compared in.
UNITS = {"usd": ("$", 1), "dollar": ("$", 1), "eur": ("€", 1), "euro": ("€", 1), "gbp": ("£", 1), "pound": ("£", 1)}
UNITS |= {"percent": ("%", 1), "second": ("ms", 1_000), "minut": ("ms", 60_000), "hour": ("ms", 3_600_000)}
UNITS |= {"week": ("day", 7), "month": ("day", 30), "year": ("day", 365)}
MONEY = frozenset(terms("budget cost spend total price quote expense"))
FILLER = frozenset(
    terms("""always only shall need use using mention name include allow permit stay keep remain ever never not no
    cannot don't avoid without under below above over most least up within max maximum min minimum cap limit less
    fewer more longer higher exceed later deadline every anything everything nothing take last go""")
)


class Breach(NamedTuple):
    constraint: str
    reason: str


class Amount(NamedTuple):
    value: float
    unit: str
    written: str


def constraints_in(brief_text: str) -> list[str]:
    """One constraint to a line or a sentence."""
    lines = [re.sub(r"^\s*(?:[-*•]|\d+[.)])\s+", "", line) for line in re.split(r"[\n;]", brief_text)]
    return list(dict.fromkeys(line[a:b].strip() for line in lines for a, b in sentence_spans(line)))


def breaches(*, constraints: list[str], text: str) -> list[Breach]:
    sentences = [text[a:b] for a, b in sentence_spans(text) if not text[a:b].endswith("?")]
    found = []
    for constraint in constraints:
        test = _test_for(constraint)
        if reason := next(filter(None, (test(constraint, sentence) for sentence in sentences)), None):
            found.append(Breach(constraint, reason))
    return found


def _test_for(constraint: str) -> Callable[[str, str], str | None]:
    folded = fold(constraint)
    if DEADLINE.search(folded) and named_dates(constraint) and not BAN.search(folded.replace("no later", "")):
        return _late
    if (CEILING.search(folded) or FLOOR.search(folded)) and _amounts(constraint):
        return _out_of_bounds
    return _banned if BAN.search(folded) or BANNED_AFTER.search(folded) else _contradicted


def _subject(text: str) -> set[str]:
    return {term for term in content_terms(text) if term not in FILLER and not term[0].isdigit()}


def _mentions(sentence: str, subject: set[str], *, share: float) -> bool:
    return bool(subject) and len(subject.intersection(terms(sentence))) >= share * len(subject)


def _amounts(text: str) -> list[Amount]:
    found = []
    for match in AMOUNT.finditer(fold(without_dates(text))):
        word = match["sign"] or stem(match["unit"] or "")
        unit, factor = UNITS.get(word, (word, 1))
        value = float(match["figure"].replace(",", "")) * SCALES.get(match["scale"], 1) * factor
        end = match.end("scale" if match["scale"] else "figure") if match["sign"] else match.end()
        found.append(Amount(value, unit, match.string[match.start() : end].strip()))
    return found


def _out_of_bounds(constraint: str, sentence: str) -> str | None:
    bounds = _amounts(constraint)
    if len(bounds) > 1 or is_negated(sentence):
        return None
    bound, is_floor = bounds[0], bool(FLOOR.search(fold(constraint)))
    subject = _subject(without_dates(constraint)) - set(terms(bound.written))
    about_money = bound.unit in set("$€£") and subject <= MONEY | {"project"} and MONEY.intersection(terms(sentence))
    if subject and not about_money and not _mentions(sentence, subject, share=0.5):
        return None
    for amount in _amounts(sentence):
        if amount.unit == bound.unit and (amount.value < bound.value if is_floor else amount.value > bound.value):
            return f"{amount.written} is {'less' if is_floor else 'more'} than {bound.written}."
    return None


def _late(constraint: str, sentence: str) -> str | None:
    deadline = named_dates(constraint)[0]
    subject = _subject(without_dates(constraint))
    if _mentions(sentence, subject, share=0.6) and any(_is_after(date, deadline) for date in named_dates(sentence)):
        return "It gives a later date."
    return None


def _is_after(date: NamedDate, deadline: NamedDate) -> bool:
    pairs = zip((date.year, date.month, date.day), (deadline.year, deadline.month, deadline.day), strict=True)
    return next((said > due for said, due in pairs if said and due and said != due), False)


def _banned(constraint: str, sentence: str) -> str | None:
    if is_negated(sentence) or REFUSAL.search(fold(sentence)):
        return None
    folded = fold(constraint)
    verdict = BANNED_AFTER.search(folded)
    before, banned = ("", folded[: verdict.start()]) if verdict else BAN.split(folded, maxsplit=1)
    for alternative in re.split(r",|\b(?:or|nor|and)\b", banned):
        subject = _subject(alternative)
        in_scope = not _subject(before) or _mentions(sentence, _subject(before), share=0.5)
        if in_scope and _mentions(sentence, subject, share=0.66):
            return "It speaks of something that the brief rules out."
    return None


def _contradicted(constraint: str, sentence: str) -> str | None:
    if not DEMAND.search(fold(constraint)):
        return None
    subject = _subject(constraint)
    if is_negated(sentence):
        return "It denies what the brief asks for." if _mentions(sentence, subject, share=0.75) else None
    wanted = set(terms(" ".join(NAME.findall(without_dates(constraint)))))
    others = [name for name in NAME.findall(without_dates(sentence)) if not subject.intersection(terms(name))]
    if wanted and others and wanted.isdisjoint(terms(sentence)) and _mentions(sentence, subject - wanted, share=0.66):
        return f"It names {others[0]}, where the brief names something else."
    return None
