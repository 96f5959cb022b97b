"""A correction, sentence by sentence: what it touches in a block, and how it combines with a person's edit."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from uuid import UUID

from loomworks.language.sentences import sentence_spans, sentences
from loomworks.language.words import FUNCTION_WORDS, plain_words

MOST_WORDS = 0.6
# Which of a text's sentences are replaced, and by which.
Hunk = tuple[int, int, tuple[str, ...]]


@dataclass(frozen=True)
class Correction:
    """A note's words before and after. A withdrawn note has none after."""

    old: str
    new: str = ""
    version_id: UUID | None = None  # That of the new words.

    @cached_property
    def _changed(self) -> list[set[str]]:
        standing = set(_clauses(self.new))
        return [words for clause in _clauses(self.old) if clause not in standing and (words := words_in(clause))]

    @cached_property
    def _lost(self) -> set[str]:
        return words_in(self.old) - words_in(self.new) if self.new else set()

    def touches(self, sentence: str) -> bool:
        """Whether it has a word that the note has lost, or most of the words of a clause that has changed."""
        words = words_in(sentence)
        if words & self._lost:
            return True
        if not words or sentence.strip() in self.new:
            return False
        return any(len(words & clause) >= MOST_WORDS * min(len(words), len(clause)) for clause in self._changed)


def words_in(text: str) -> set[str]:
    return {word.casefold() for word in plain_words(text)} - FUNCTION_WORDS


def with_spaces(text: str) -> list[str]:
    """Its sentences, each with the space after it, so that together they spell it."""
    starts = [0, *(start for start, _ in sentence_spans(text, by_line=True)[1:])]
    return [text[start:end] for start, end in zip(starts, [*starts[1:], len(text)], strict=True)]


def merged(base: str, edited: str, fresh: str) -> str | None:
    """With the changes of both to `base`. None if they changed the same sentence."""
    if base in (edited, fresh) or edited == fresh:
        return fresh if base == edited else edited
    # Every sentence ends in a space here, so that the last one compares equal when another is put after it.
    original = with_spaces(f"{base} ")
    hunks = sorted(_hunks(original, edited) | _hunks(original, fresh))
    result: list[str] = []
    done, last_start = 0, -1
    for start, end, replacement in hunks:
        if start < done or start == last_start:
            return None
        result += [*original[done:start], *replacement]
        done, last_start = end, start
    return "".join([*result, *original[done:]]).strip()


def _hunks(original: list[str], text: str) -> set[Hunk]:
    changed = with_spaces(f"{text} ")
    matcher = SequenceMatcher(None, [each.strip() for each in original], [each.strip() for each in changed], False)
    return {(i, j, tuple(changed[k:m])) for tag, i, j, k, m in matcher.get_opcodes() if tag != "equal"}


def _clauses(text: str) -> list[str]:
    """A list item's lead-in and each cell of a row stand apart."""
    return [clause for sentence in sentences(text, by_line=True) for clause in re.split(r"[:;] ", sentence)]
