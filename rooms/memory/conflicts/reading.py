"""Read a sentence as a claim: what it is about, the values that it gives, and whether it says yes or no."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

from rooms.memory.conflicts import lexicon
from rooms.memory.conflicts.lexicon import stem

MAX_SENTENCES = 20

_SENTENCE_END = re.compile(r"(?<!\bDr\.)(?<!\bMr\.)(?<!\bMs\.)(?<=[.!?])\s+(?=[A-Z])|[\n。;]|, (?:and|but) ")
_TOKEN = re.compile(
    r"""(?P<address>https?://\S*[^\s.,)]|[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+)
    |(?P<iso>\d{4}-\d\d-\d\d)
    |(?P<time>\d{1,2}(?:[:.]\d\d)?\s?(?i:[ap]m)\b|\d{1,2}:\d\d|(?i:noon|midnight)\b)
    |(?P<quarter>\b[QH][1-4]\b)
    |(?P<code>\b[A-Za-z]+-?\d(?:[\w.-]*\w)?|\d+(?:\.\d+){2,}|\d+[A-F]\b|\+\d[\d ]{6,}\d)
    |(?P<ordinal>\d{1,4}(?:st|nd|rd|th)\b)
    |(?P<number>\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:\.\d+)?)
    |(?P<word>[\u3400-\u9fff]|[^\W\d_]+|[€$£¥%°])""",
    re.VERBOSE,
)
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"\bwon't", "will not"),
        (r"\bcan't|\bcannot", "can not"),
        (r"n't\b", " not"),
        (r"'(s|ll|ve|re|d|m)\b", ""),
        (r"\b(must|may) not\b", "forbidden"),
        (r"\b(no|not) (more|later) than\b|\bat most\b|\bnot exceed\b", "maximum"),
        (r"\bnot only\b", "also"),
        (r"\b(turned|switched) off\b", "disabled"),
        (r"\b(turned|switched) on\b", "enabled"),
        (r"\bcalled off\b", "cancelled"),
        (r"\bturned down\b", "rejected"),
        (r"\bin charge of\b", "leads"),
        (r"\bper cent\b", "%"),
        (r"°\s?[CF]\b", "°"),
        (r"\b(moved|changed|pushed|raised|cut|switched) from .{1,80}? to\b", "changed to"),
        (r"^(update|correction|note|decision|fyi|reminder|actually|from now on|going forward)[:,] ", ""),
        (r"^(after|following|because of|due to|as of|according to) [^,]+, ", ""),
        (r"^.{1,40}? (said|says|confirmed|told us|agreed|decided) (that|the) ", "the "),
        (r",? (because|due to|so that|after all)\b.*$|, (so|as|which) .*$", ""),
        (r"(, not|,? instead of|,? rather than) .+$", ""),
    ]
]
_VERB_MARKS = frozenset({"is", "are", "was", "were", "will", "has", "have", "had", "must", "should", "can", "does"})


@dataclass(frozen=True)
class Value:
    kind: str  # Only values of one kind can disagree.
    key: str | float
    shown: str
    identifies: bool = False  # It says which thing the sentence is about: "Phase 2 ends…", "Ana is…".


@dataclass
class Claim:
    topic: list[str] = field(default_factory=list)
    values: dict[str, list[Value]] = field(default_factory=lambda: defaultdict(list))
    words: list[str] = field(default_factory=list)
    negated: bool = False
    verb_at: int | None = None  # How many topic words stand before "is", "will" and the like.

    def add(self, kind: str, key: str | float, shown: str, *, identifies: bool = False) -> None:
        self.values[kind].append(Value(kind, key, shown, identifies))


@lru_cache(maxsize=2_000)
def read_claims(text: str) -> tuple[Claim, ...]:
    text = unicodedata.normalize("NFKC", text).replace("’", "'")
    sentences = [part.strip() for part in _SENTENCE_END.split(text) if part.strip()]
    return tuple(_Reader(part).read() for part in sentences[:MAX_SENTENCES] if not part.endswith("?"))


class _Reader:
    def __init__(self, sentence: str) -> None:
        for pattern, replacement in _REWRITES:
            sentence = pattern.sub(replacement, sentence)
        self.tokens = [(match.lastgroup or "", match.group()) for match in _TOKEN.finditer(sentence)]
        self.claim = Claim(words=[text.casefold() for _, text in self.tokens])
        self.at = 0

    def read(self) -> Claim:
        while self.at < len(self.tokens):
            kind, text = self.tokens[self.at]
            getattr(self, f"_{kind}")(text)
            self.at += 1
        return self.claim

    def _near(self, offset: int) -> str:
        at = self.at + offset
        return self.claim.words[at] if 0 <= at < len(self.tokens) else ""

    def _opening(self) -> bool:
        return self.claim.verb_at is None and len(self.claim.topic) <= 1 and self.at < len(self.tokens) - 1

    def _address(self, text: str) -> None:
        self.claim.add("address", text.casefold(), text)

    def _iso(self, text: str) -> None:
        for kind, part in zip(("year", "month", "day"), text.split("-"), strict=True):
            self.claim.add(kind, int(part), text)

    def _time(self, text: str) -> None:
        clock = {"noon": "12:00", "midnight": "0:00"}.get(text.lower(), text.lower())
        hour, minute, *_ = [*map(int, re.findall(r"\d+", clock)), 0, 0]
        if clock.endswith("m"):
            hour = hour % 12 + (12 if clock.endswith("pm") else 0)
        self.claim.add("time", hour * 60 + minute, text)

    def _quarter(self, text: str) -> None:
        self.claim.add("quarter", text, text, identifies=self._opening())

    def _code(self, text: str) -> None:
        self.claim.add("code", re.sub(r"[ -]", "", text.casefold()), text, identifies=self._opening())

    def _ordinal(self, text: str) -> None:
        place = lexicon.ORDINALS[text.lower()] if text.isalpha() else int(text[:-2])
        if any(self._near(offset) in lexicon.MONTHS for offset in (-1, 1, 2)):
            self.claim.add("day", place, text)
        else:
            self.claim.add("ordinal", place, text, identifies=self._opening())

    def _number(self, text: str) -> None:
        amount = float(lexicon.NUMBERS[text.lower()] if text.isalpha() else text.replace(",", ""))
        before = self._near(-1)
        if amount >= 20 and text.isalpha() and 0 < lexicon.NUMBERS.get(self._near(1), 0) < 10:
            self.at += 1
            amount += lexicon.NUMBERS[self._near(0)]
        priced = lexicon.UNITS.get(before, ("", 0))[0] == "money"
        multipliers = lexicon.MULTIPLIERS | ({"m": 1_000_000} if priced else {})
        while self._near(1) in multipliers:
            self.at += 1
            amount *= multipliers[self._near(0)]
            text += " " + self._near(0)
        after = self._near(2) if self._near(1) in ("working", "business", "calendar", "square") else self._near(1)
        unit = lexicon.UNITS.get(after) or lexicon.UNITS.get(after.removesuffix("s"))
        if priced:
            self.claim.add("money", amount, before.upper() + text)
        elif unit:
            self.at += 1 if after == self._near(1) else 2
            self.claim.add(unit[0], round(amount * unit[1], 6), f"{text} {after}" if after.isalpha() else text + after)
        elif amount <= 31 and (before in lexicon.MONTHS or after in lexicon.MONTHS):
            self.claim.add("day", amount, text)
        elif re.fullmatch(r"(19|20)\d\d", text):
            self.claim.add("year", amount, text, identifies=self._opening())
        elif stem(before) in lexicon.LABELS:
            self.claim.add(f"{stem(before)} number", amount, text, identifies=self._opening())
        else:
            self.claim.add("number", amount, text, identifies=not before)

    def _word(self, text: str) -> None:
        word, claim = text.casefold(), self.claim
        if word in _VERB_MARKS and claim.verb_at is None:
            claim.verb_at = len(claim.topic)
        if len(text) == 1 and text.isupper() and stem(self._near(-1)) in lexicon.LABELS:
            claim.add(f"{stem(self._near(-1))} number", word, text, identifies=self._opening())
        elif word in lexicon.MONTHS and (word != "may" or text == "May" or self._near(-1) in ("in", "of")):
            claim.add("month", lexicon.MONTHS[word], text, identifies=self._opening() and not claim.topic)
        elif word.removesuffix("s") in lexicon.WEEKDAYS:
            claim.add("weekday", word.removesuffix("s"), text, identifies=self._opening() and not claim.topic)
        elif word in lexicon.NUMBERS:
            self._number(text)
        elif word in lexicon.ORDINALS:
            self._ordinal(text)
        elif word in lexicon.CHOICES:
            claim.add(lexicon.CHOICES[word], word, text, identifies=self._opening() and not claim.topic)
        elif word in lexicon.NEGATIONS:
            claim.negated = not claim.negated
        elif word in lexicon.FUNCTION_WORDS or lexicon.UNITS.get(word, ("", 0))[0] == "money":
            return
        elif self._is_name(text):
            leads = self._opening() and not claim.topic and claim.words[0] not in ("we", "i", "they", "it")
            claim.add("name", word, text, identifies=leads)
        else:
            self._plain_word(word)

    def _is_name(self, text: str) -> bool:
        if not text[0].isupper() or stem(text.casefold()) in lexicon.LABELS:
            return False
        if self.at > 0:
            return True
        following = self.tokens[1][1] if len(self.tokens) > 1 else ""
        return following.istitle() and following.isalpha() and len(following) > 1  # A full name opens the sentence.

    def _plain_word(self, word: str) -> None:
        root = stem(word)
        if root in lexicon.POLES:
            root, negative = lexicon.POLES[root]
            self.claim.negated ^= negative
        if root not in lexicon.LIGHT_WORDS:
            self.claim.topic.append(lexicon.SYNONYMS.get(root, root))
