"""Judge texts against the brief's constraints: by rule always, and by the model too where there is a key."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from loomworks.accounts.models import Person
from loomworks.inference.gateway.calls import ModelFailure, as_data, ask_model, has_key
from rooms.considerations.constraints import breaches
from rooms.memory.answers.checks import find_quotation

SYSTEM = (
    "You are given a project's numbered constraints and some numbered texts. List each text that clearly breaks a "
    "constraint, with the words of the text that break it, quoted exactly. A text that only shares a subject with a "
    "constraint, asks a question or reports a rejected option breaks nothing. Most texts break nothing."
)
TEXTS_PER_CALL = 40
CHARACTERS_READ = 2_000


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


def find_drift(*, constraints: list[str], texts: Sequence[str], person: Person, model_calls: int) -> list[Finding]:
    """The model reads the first `model_calls` batches. If it fails, the rules' findings stand alone."""
    found = {
        (place, breach.constraint): breach.reason
        for place, text in enumerate(texts)
        for breach in breaches(constraints=constraints, text=text)
    }
    for start in range(0, min(len(texts), model_calls * TEXTS_PER_CALL) if has_key() else 0, TEXTS_PER_CALL):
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
                reason = f"Claude points to “{text[span[0] : span[1]]}”."
                yield Finding(breach.text_number - 1, constraints[breach.constraint_number - 1], reason)
