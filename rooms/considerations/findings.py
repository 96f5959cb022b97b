"""Judge texts against the brief's constraints: by the one comparison, and by Claude too where there is a key."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from loomworks.accounts.models import Person
from loomworks.inference.comparison import Excerpt, Standard, compare, find_quotation
from loomworks.inference.gateway.calls import ModelFailure, as_data, ask_model, is_trusted
from loomworks.language.sentences import sentences

SYSTEM = (
    "You are given a project's numbered constraints and some numbered texts. List each text that clearly breaks a "
    "constraint, with the words of the text that break it, quoted exactly. A text that only shares a subject with a "
    "constraint, asks a question or reports a rejected option breaks nothing. Most texts break nothing."
)
TEXTS_PER_CALL = 40
CHARACTERS_READ = 2_000
_MARKER = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+")


class ModelBreach(BaseModel):
    text_number: int
    constraint_number: int
    quotation: str


class ModelBreaches(BaseModel):
    breaches: list[ModelBreach]


class Finding(NamedTuple):
    place: int  # Of the text, among those given.
    constraint: str
    reason: str


def constraints_in(brief_text: str) -> list[str]:
    """One constraint to a line or a sentence."""
    lines = [_MARKER.sub("", line) for line in re.split(r"[\n;]", brief_text)]
    return list(dict.fromkeys(sentence for line in lines for sentence in sentences(line)))


def find_drift(*, constraints: list[str], texts: Sequence[str], person: Person, model_calls: int) -> list[Finding]:
    """Claude reads the first `model_calls` batches. If it fails, the keyless findings stand alone."""
    rules = [Excerpt(constraint) for constraint in constraints]
    found = {
        (place, constraint): comparison.reason
        for place, text in enumerate(texts)
        for constraint, comparison in zip(
            constraints, compare(Excerpt(text), rules, standard=Standard.RULE), strict=True
        )
        if comparison.contradicts
    }
    for start in range(0, min(len(texts), model_calls * TEXTS_PER_CALL) if is_trusted() else 0, TEXTS_PER_CALL):
        try:
            for finding in _asked(constraints, texts[start : start + TEXTS_PER_CALL], person):
                found.setdefault((start + finding.place, finding.constraint), finding.reason)
        except ModelFailure:
            break
    return [Finding(place, constraint, reason) for (place, constraint), reason in sorted(found.items())]


def _asked(constraints: list[str], texts: Sequence[str], person: Person) -> Iterator[Finding]:
    parts = [as_data("constraint", text, number=number) for number, text in enumerate(constraints, 1)]
    parts += [as_data("text", text[:CHARACTERS_READ], number=number) for number, text in enumerate(texts, 1)]
    reply = ask_model(
        person=person, purpose="drift", system=SYSTEM, prompt="\n".join(parts), schema=ModelBreaches, role="classify"
    )
    for breach in reply.value.breaches:
        if 1 <= breach.text_number <= len(texts) and 1 <= breach.constraint_number <= len(constraints):
            text = texts[breach.text_number - 1]
            if span := find_quotation(breach.quotation, text):
                reason = f"The model points to “{text[span[0] : span[1]]}”."
                yield Finding(breach.text_number - 1, constraints[breach.constraint_number - 1], reason)
