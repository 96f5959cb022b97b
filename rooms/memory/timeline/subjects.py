"""A subject, and the sentences of a note that are about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from loomworks.language.identifiers import Identifier, find_identifiers, mentions
from loomworks.language.links import address_spans
from loomworks.language.sentences import sentence_spans
from loomworks.language.words import content_terms, stem, stop_terms, term_spans, terms, word_terms
from rooms.memory.readings.reader.wording import cues_in
from rooms.memory.readings.vocabulary import Kind

Span = tuple[int, int]
MOST_TERMS = 12
WORDS_BETWEEN = 2  # "The migration of the issues to GitHub" is about "GitHub migration".
MOST_PADDING = 6
_POINTED_AT = re.compile(r"\b(?:the|this|that|these|both|said) (?:same )?([^\W\d_]+)\b(?![ -]?#?\d)", re.I)
_OPENS_WITH_A_PRONOUN = re.compile(r"\W*(?:it|its|this (?:is|was|will|has|would|means))\b", re.I)
_TITLE = re.compile(r" ?(?:[(:]|[-–—]{1,2} )([^().;]{3,120})")
_PRONOUN = re.compile(r"\b(?:it|its)\b", re.I)


@dataclass(frozen=True)
class Subject:
    """Known by its identifiers if it has any, such as PEP 649, and otherwise by all of its words."""

    text: str
    identifiers: Sequence[Identifier]
    words: Sequence[str]

    @cached_property
    def spellings(self) -> list[set[str]]:
        """Search terms. A note that names the subject has a term of each set, or of any set for identifiers."""
        if not self.identifiers:
            return [{word} for word in self.words]
        return [
            {
                word_terms(f"{series}{'0' * zeros}{each.serial}")[-1]
                for series in ("", each.series.strip("#"))
                for zeros in range(MOST_PADDING + 1)
            }
            for each in self.identifiers
        ]

    @cached_property
    def nouns(self) -> set[str]:
        """What it is called once it has been named: "the PEP", "the roof"."""
        return {stem(each.series.lower()) for each in self.identifiers} or set(self.words[-1:])

    def is_named_in(self, text: str, *, under: str = "") -> bool:
        """A heading, `under`, may supply some of its words."""
        text = without_addresses(text)
        if self.identifiers:
            return any(mentions(text, each) for each in self.identifiers)
        wanted = set(self.words)
        if missing := wanted.difference(terms(under)):
            wanted = missing
        telling = [(term, at) for term, at, _ in term_spans(text) if term in wanted or term not in stop_terms()]
        place = {at: count for count, at in enumerate(dict.fromkeys(at for _, at in telling))}
        last_seen: dict[str, int] = {}
        for term, at in telling:
            if term in wanted:
                last_seen[term] = place[at]
                if len(last_seen) == len(wanted) and place[at] - min(last_seen.values()) < len(wanted) + WORDS_BETWEEN:
                    return True
        return False

    def has_rival_in(self, text: str) -> bool:
        """Whether it names another of the same series, such as PEP 563."""
        series, keys = {each.series for each in self.identifiers}, {each.key for each in self.identifiers}
        found = find_identifiers(without_addresses(text)) if series else []
        return any(other.series in series and other.key not in keys for other in found)

    def titled_in(self, text: str) -> set[str]:
        """The identifiers that have its words for a title: "RFC 12 (Caching pages)", for "page caching"."""
        if self.identifiers or len(self.words) < 2:
            return set()
        text = without_addresses(text)
        titles = ((each, _TITLE.match(text, each.end)) for each in find_identifiers(text) if each.kind == "code")
        return {each.key for each, title in titles if title and self.is_named_in(title[1])}

    def is_pointed_at_in(self, text: str) -> bool:
        return any(stem(noun.lower()) in self.nouns for noun in _POINTED_AT.findall(text))


def read_subject(text: str) -> Subject:
    """People type "pep 649" for "PEP 649"."""
    identifiers = find_identifiers(text) or find_identifiers(text.upper())
    words = content_terms(text) or list(dict.fromkeys(terms(text)))
    return Subject(text, identifiers[:MOST_TERMS], words[:MOST_TERMS])


@dataclass(frozen=True)
class Passages:
    spans: list[Span]
    carries_on: bool  # Whether "the PEP" in the next note would still mean the subject.


def passages_about(subject: Subject, text: str, *, heading: Sequence[str] = (), carried: bool = False) -> Passages:
    """With `carried`, the note before this one ended on the subject."""
    if any(map(subject.is_named_in, heading)):
        return Passages([(0, len(text))], carries_on=False)
    spans: list[Span] = []
    in_mind, follows, named_here = carried, carried, False
    for start, end in sentence_spans(text):
        sentence = text[start:end]
        if subject.is_named_in(sentence, under=heading[-1] if heading else ""):
            is_about = in_mind = named_here = True
        elif subject.has_rival_in(sentence):
            is_about = in_mind = False
        elif not in_mind:
            is_about = False
        elif subject.is_pointed_at_in(sentence):
            is_about = True
        elif named_here and subject.identifiers:
            # A numbered thing is an item of business, and stays so until its paragraph ends.
            is_about = follows and "\n\n" not in text[spans[-1][1] : start]
        else:
            is_about = follows and (_goes_on(sentence) if named_here else bool(_OPENS_WITH_A_PRONOUN.match(sentence)))
        if is_about:
            spans.append((spans.pop()[0] if follows and spans else start, end))
        follows = is_about
    return Passages(spans, carries_on=in_mind and follows)


def without_addresses(text: str) -> str:
    """A word in an address is a chance match. What is left of "PEPs 563 (…) and 649" is still a list."""
    for start, end in reversed(list(address_spans(text))):
        bracketed = text[max(start - 2, 0) : start] == " (" and text[end : end + 1] == ")"
        text = text[: start - 2] + text[end + 1 :] if bracketed else text[:start] + text[end:]
    return text


def _goes_on(sentence: str) -> bool:
    """A risk that is raised straight after a subject is a risk to it."""
    return bool(_PRONOUN.search(sentence)) or any(cue.kind == Kind.RISK and cue.sure for cue in cues_in(sentence))
