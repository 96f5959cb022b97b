"""What a model's statement must pass before anyone reads it. Pure functions: no database and no model."""

import re
import unicodedata
from collections.abc import Hashable, Mapping, Sequence
from enum import StrEnum
from typing import TypeVar

from loomworks.language.dates import MONTH_NAMES, MONTHS, NamedDate, named_dates, without_dates
from loomworks.language.words import WORD, content_terms, fold, sentence_spans, stop_terms, terms

Key = TypeVar("Key", bound=Hashable)

LEAST_SHARED_WORDS = 0.6

_NEGATION = re.compile(
    r"\b(?:not(?! only\b)|no(?!\.? ?\d)|never|none|nobody|nothing|nowhere|neither|cannot|without|unable"
    r"|nicht|kein\w*|pas|jamais|nunca)\b|n't\b|[不没未无]"
)
_ANSWERING_NO = re.compile(r"^\W*no[,.:;—]\s*")
_CLAUSE_BREAK = re.compile(r"[;:,，；]\s|\b(?:but|and|while|whereas|although|however|because)\b")
_NUMBER = re.compile(r"(?:(?<![\w)])[-−])?\d+(?:[,\u202f\u00a0]\d{3}(?!\d))*(?:[.:,]\d+)*")
_NUMBER_WORDS = {
    word: str(value)
    for words, values in (
        ("zero one two three four five six seven eight nine ten eleven twelve", range(13)),
        ("thirteen fourteen fifteen sixteen seventeen eighteen nineteen", range(13, 20)),
        ("twenty thirty forty fifty sixty seventy eighty ninety hundred", range(20, 101, 10)),
    )
    for word, value in zip(words.split(), values, strict=True)
} | {word: word for word in ("thousand", "million", "billion", "half", "dozen", "twice", "thirds", "quarters")}
_PRONOUN_ONE = re.compile(r"\b(no|the|any|which|that|this) one\b", re.IGNORECASE)
_UNITS = {"$": "dollar", "usd": "dollar", "€": "euro", "eur": "euro", "£": "pound", "gbp": "pound", "%": "percent"}
_UNIT = re.compile(r"[$€£%]|\b(?:usd|eur|gbp|dollar|euro|pound|percent)(?=s?\b)")
_DAY_WORDS = frozenset("monday tuesday wednesday thursday friday saturday sunday today tomorrow yesterday".split())  # noqa: SIM905
# Words that open a sentence with a capital and name nobody.
_OPENERS = frozenset(
    terms("""according additionally although anyone currently either even every everyone finally however instead may
    neither never no nobody none not nothing once one only otherwise over overall since someone still though under
    unless until whoever within without yes""")
)
_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-", "‑": "-"})


class Fault(StrEnum):
    """Why a statement was dropped, in words that follow "because"."""

    EMPTY = "it said nothing"
    UNCITED = "it cited no note"
    NOT_RETRIEVED = "it cited a note that was not retrieved"
    MISQUOTED = "its quotation is not in the notes it cited"
    DATE = "it gave a date that is not in its notes"
    NUMBER = "it gave a number that is not in its notes"
    NAME = "it gave a name that is not in its notes"
    NEGATION = "its negation differs from its quotation's"
    UNSUPPORTED = "too few of its words are in its notes"


def check_statement(*, text: str, quotation: str, cited: Sequence[Key], notes: Mapping[Key, str]) -> Fault | None:
    """The first fault found, or None. `notes` holds the text of everything that was retrieved, by any key."""
    if not terms(text):
        return Fault.EMPTY
    if not cited:
        return Fault.UNCITED
    if any(key not in notes for key in cited):
        return Fault.NOT_RETRIEVED
    quoted = [(notes[key], span) for key in cited if (span := find_quotation(quotation, notes[key]))]
    if not quoted:
        return Fault.MISQUOTED
    evidence = "\n\n".join(notes[key] for key in cited)
    if fault := check_particulars(text=text, evidence=evidence):
        return fault
    if not any(_negation_agrees(text, note, span) for note, span in quoted):
        return Fault.NEGATION
    said = {term for term in content_terms(without_dates(text)) if not _numbers(term)} - _OPENERS
    return Fault.UNSUPPORTED if len(said & set(terms(evidence))) < LEAST_SHARED_WORDS * len(said) else None


def check_particulars(*, text: str, evidence: str) -> Fault | None:
    """Only the dates, numbers and names: enough for a heading, which quotes nothing."""
    if _has_unknown_date(text, evidence):
        return Fault.DATE
    years = {str(said.year) for said in named_dates(text) if said.year}
    if (_numbers(_PRONOUN_ONE.sub("", without_dates(text))) | years) - _numbers(evidence):
        return Fault.NUMBER
    return Fault.NAME if _has_unknown_name(without_dates(text), evidence) else None


def find_quotation(quotation: str, note: str) -> tuple[int, int] | None:
    """Where the quotation stands in the note, as whole words. Only spacing and the style of quotes may differ."""
    wanted = unicodedata.normalize("NFC", quotation).translate(_TYPOGRAPHY).split()
    if not terms(quotation):
        return None
    pattern = r"\s+".join(map(re.escape, wanted))
    edges = rf"(?<![A-Za-z0-9](?=[A-Za-z0-9])){pattern}(?!(?<=[A-Za-z0-9])[A-Za-z0-9])"
    match = re.search(edges, note.translate(_TYPOGRAPHY))
    return match.span() if match else None


def is_negated(text: str) -> bool:
    return _negations(text) > 0


def _negations(text: str) -> int:
    return len(_NEGATION.findall(_ANSWERING_NO.sub("", fold(text))))


def _negation_agrees(text: str, note: str, span: tuple[int, int]) -> bool:
    # A quotation must not start just after the "not", or stop just before it: widen it to whole clauses.
    start, end = span
    sentences = [(a, b) for a, b in sentence_spans(note) if a < end and b > start]
    before = _CLAUSE_BREAK.split(note[sentences[0][0] : start])[-1]
    after = _CLAUSE_BREAK.split(note[end : sentences[-1][1]])[0]
    return _negations(text) in (_negations(before + note[start:end] + after), _negations(note[start:end]) or -1)


def _numbers(text: str) -> set[str]:
    folded = fold(re.sub(r"(?<=\d)[\u202f\u00a0](?=\d{3})", "", text))
    digits = {re.sub(r",(?=\d{3}(?!\d))", "", number).replace("−", "-") for number in _NUMBER.findall(folded)}
    return (
        {re.sub(r"^0+(?=\d)|\.00?$", "", number) for number in digits}
        | {_NUMBER_WORDS[word] for word in re.findall(r"[a-z]+", folded) if word in _NUMBER_WORDS}
        | {_UNITS.get(unit, unit) for unit in _UNIT.findall(folded)}
    )


def _has_unknown_date(text: str, evidence: str) -> bool:
    known, words = named_dates(evidence), set(re.findall(r"\w+", fold(evidence)))
    known += [NamedDate(0, MONTHS[name], 0) for name in words.intersection(MONTH_NAMES) - {"may"}]
    if any(said.month and not any(map(said.within, known)) for said in named_dates(text)):
        return True
    return any(word in _DAY_WORDS and not {word, f"{word}s"} & words for word in re.findall(r"\w+", fold(text)))


def _has_unknown_name(text: str, evidence: str) -> bool:
    known, written = set(terms(evidence)), set(re.findall(r"\w+", evidence))
    for start, end in sentence_spans(text):
        for place, match in enumerate(WORD.finditer(text[start:end])):
            word, parts = match[0], terms(match[0])
            is_code = "@" in word or (word[0].isalpha() and any(map(str.isdigit, word)))
            if match["cjk"] or not parts or (word == word.lower() and not is_code):
                continue
            if place == 0 and (parts[0] in stop_terms() or parts[0] in _OPENERS or fold(word) in _NUMBER_WORDS):
                continue
            if len(word) == 1 and word not in written:  # "Hall A" is not vouched for by the article "a".
                return True
            if parts[-1] not in known and (is_code or not known.issuperset(parts[:-1] or parts)):
                return True
    return False
