"""Finds retyped copies of erased words. A match is destroyed, so a common word must not make one."""

import re
from collections import defaultdict
from collections.abc import Iterable

# Below this code point, scripts put spaces between their words.
FIRST_UNSPACED_LETTER = "\u0e00"
LETTERS_WITH_DIGITS = re.compile(r"(?<!\S)(?=\S*\d)(?=\S*[^\W\d])\S{6}")


def fold(text: str) -> str:
    return " ".join(text.casefold().split())


def is_telling(phrase: str) -> bool:
    """Unlikely to turn up by chance: a sentence, or something like a key."""
    is_sentence = (len(phrase.split()) >= 4 and len(phrase) >= 16) or len(phrase.encode()) >= 30
    return is_sentence or bool(LETTERS_WITH_DIGITS.search(phrase))


def could_be_a_secret(phrase: str) -> bool:
    """As long as a password, or a PIN."""
    return len(phrase.encode()) >= (4 if any(map(str.isdigit, phrase)) else 6)


class Phrases:
    """Matches whole words, in any case and spacing, with or without the closing full stop."""

    def __init__(self, phrases: Iterable[str]) -> None:
        # Filed under a word that any copy has, so that a long file's notes are not each sought in each text.
        self.by_word: dict[str, set[str]] = defaultdict(set)
        for phrase in filter(None, (fold(each).rstrip(".!。") for each in phrases)):
            self.by_word[max(phrase.split()[1:-1], key=len, default="")].add(phrase)

    def appear_in(self, text: str) -> bool:
        text = fold(text)
        return any(_has(text, phrase) for word in {"", *text.split()} for phrase in self.by_word.get(word, ()))


def _has(text: str, phrase: str) -> bool:
    start = -1
    while (start := text.find(phrase, start + 1)) >= 0:
        if not _splits_a_word(text, start) and not _splits_a_word(text, start + len(phrase)):
            return True
    return False


def _splits_a_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and all(each.isalnum() and each < FIRST_UNSPACED_LETTER for each in text[at - 1 : at + 1])
