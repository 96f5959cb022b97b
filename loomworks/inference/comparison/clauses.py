"""A text as the comparison reads it: sentences, each with its words, its particulars and whether it denies."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache

from loomworks.inference.comparison.particulars import Particular, find_figures, find_names
from loomworks.inference.comparison.verdicts import Span
from loomworks.language.detection import reads_as_english
from loomworks.language.negation import find_negations
from loomworks.language.sentences import sentence_spans
from loomworks.language.words import stop_terms, term_spans, terms

ARTICLES = frozenset(terms("a an the our"))
# These date a statement or stress it, and say nothing of what it is about.
_ASIDES = frozenset(terms("now longer still yet actually update correction"))
_CUE = re.compile(r"no longer|[\w'’]+", re.I)
_AFFIRMED = {"can't": "can", "cannot": "can", "won't": "will", "unable": "able", "without": "with"} | {
    "nobody": "somebody",
    "nothing": "something",
    "none": "some",
}
# A report of what happened, or of how far things have come, is true of its own day whatever is said later.
_REPORTS = re.compile(
    r"\b(?:was|were|had|did|ha(?:s|ve)(?:n['’]t| not| been| now)|(?:is|are)(?: not)? [a-z]{2,20}ing"
    r"|so far|to date|yet|still|currently|already|remain(?:s|ing)?|next|last|today|this (?:week|month)"
    r"|met|sent|made|took|gave|held|sold|spent|wrote|said|left"
    r"|(?<!\bis )(?<!\bare )(?<!\bbe )(?<!\bnot )[a-z]{2,20}[^\We]ed)\b",
    re.I,
)
_JOINT = re.compile(r"[.;] |,? (?:and|but|while|whereas) ")
_LINK = re.compile(r" ?\(https?://[^\s)]{1,2000}\)")


@dataclass(frozen=True)
class Clause:
    """One sentence. `span` is its place in the whole text; every other offset is into the sentence."""

    text: str
    span: Span

    @cached_property
    def terms(self) -> frozenset[str]:
        return frozenset(terms(self.text))

    @cached_property
    def figures(self) -> list[Particular]:
        return find_figures(self.text)

    @cached_property
    def figure_terms(self) -> frozenset[str]:
        return frozenset(term for figure in self.figures for term in terms(figure.written))

    @cached_property
    def names(self) -> list[Particular]:
        return find_names(self.text, outside=self.figures)

    @cached_property
    def frame(self) -> tuple[str, ...]:
        """Its terms in order, with `<kind>` for each figure and without articles."""
        taken = {at for figure in self.figures for at in range(figure.start, figure.end)}
        parts = [(figure.start, f"<{figure.kind}>") for figure in self.figures]
        parts += [
            (start, term)
            for term, start, _ in term_spans(self.text)
            if start not in taken and not self._is_article(term, start)
        ]
        return tuple(term for _, term in sorted(parts, key=lambda part: part[0]))

    @cached_property
    def topic(self) -> tuple[str, ...]:
        """The terms that say what it is about, in order. Names are among them; figures and denials are not."""
        denials = {term for each in find_negations(self.text) for term in terms(self.text[each.start :][:12])[:1]}
        idle = stop_terms() | _ASIDES | denials
        return tuple(term for term in self.frame if term[0] != "<" and term not in idle)

    @cached_property
    def denial(self) -> int | None:
        """Where the word stands that denies what the sentence itself says."""
        return next((negation.start for negation in find_negations(self.text) if negation.main), None)

    @cached_property
    def is_english(self) -> bool:
        return reads_as_english(self.text)

    @cached_property
    def is_report(self) -> bool:
        return bool(_REPORTS.search(self.text))

    @property
    def is_question(self) -> bool:
        return self.text.endswith(("?", "？"))

    def terms_beside(self, particular: Particular) -> frozenset[str]:
        """The other terms of the part of the sentence that it stands in."""
        before = _JOINT.split(self.text[: particular.start])[-1]
        after = _JOINT.split(self.text[particular.end :])[0]
        return frozenset(terms(f"{before} {after}"))

    def figures_beside(self, particular: Particular) -> list[Particular]:
        """The other figures of that part, such as the date at the head of its column."""
        start = particular.start - len(_JOINT.split(self.text[: particular.start])[-1])
        end = particular.end + len(_JOINT.split(self.text[particular.end :])[0])
        return [each for each in self.figures if start <= each.start < end and each != particular]

    def affirming(self, text: str) -> str:
        """A wording of this sentence, without its denial."""
        if self.denial is None or not (cue := _CUE.match(self.text, self.denial)):
            return text
        word = cue[0].lower().replace("’", "'")
        affirmed = _AFFIRMED.get(word, word.removesuffix("n't") if word.endswith("n't") else "")
        return " ".join(re.sub(rf"\b{re.escape(cue[0])}\b", affirmed, text, count=1).split())

    def replacing(self, *changes: tuple[Particular, str]) -> str:
        text = self.text
        for old, new in sorted(changes, key=lambda change: -change[0].start):
            text = text[: old.start] + new + text[old.end :]
        return text

    def _is_article(self, term: str, at: int) -> bool:
        return term in ARTICLES and not (at and self.text[at] == "A" and self.text[at - 1] == " ")  # Not "Hall A".


@lru_cache(maxsize=1_024)
def clauses_of(text: str) -> tuple[Clause, ...]:
    """A link's address is left out, where it follows its label in brackets."""
    return tuple(Clause(_LINK.sub("", text[start:end]), (start, end)) for start, end in sentence_spans(text))


def clause(text: str) -> Clause:
    return Clause(text, (0, len(text)))
