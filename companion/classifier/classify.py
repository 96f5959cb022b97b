"""Two classifiers, one contract: a label and a confidence, and never any text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.contrib.auth.base_user import AbstractBaseUser
from pydantic import BaseModel, Field, field_validator

from companion.classifier.form import label_by_form
from companion.classifier.local import local_label
from companion.classifier.patterns import exact_intent, with_project_blanked
from companion.intents import MEANINGS, OUT_OF_REACH, THRESHOLD, Intent
from loomworks.inference.gateway.calls import FailureKind, ModelFailure, as_data, ask_model, is_trusted

LONGEST_SENT = 2000
SYSTEM = (
    "You label one message sent to the Companion of Loomworks, a team's project memory. Give the one label that fits, "
    "and the probability that it is right.\n"
    'A fact may be worded as a command: "Set the soil pH to 6.5" is add_knowledge, and "park the car on level 8" is '
    'remember_about_me. "Would Redis help here?" is no fact: it is general_conversation. A question, a negation or a '
    "vague phrase is never an instruction to save, dismiss, forget, approve or finalise.\n\n"
) + "\n".join(f"{label}: the message {meaning}" for label, meaning in MEANINGS.items())


class Label(BaseModel):
    intent: str = Field(json_schema_extra={"enum": [str(label) for label in MEANINGS]})
    confidence: float = Field(ge=0, le=1)

    @field_validator("intent")
    @classmethod
    def known(cls, intent: str) -> str:
        if intent.lower() not in MEANINGS:
            raise ValueError("not an intent")
        return intent.lower()


@dataclass(frozen=True)
class Classification:
    label: str
    confidence: float
    by: str  # "pattern", "local", "hint", "context", "form", or a model's name
    failure: FailureKind | None = None  # why Claude did not classify, when there is a key

    @property
    def unsure(self) -> bool:
        return self.confidence < THRESHOLD

    @property
    def intent(self) -> Intent:
        return Intent.GENERAL_CONVERSATION if self.unsure or self.label == OUT_OF_REACH else Intent(self.label)


def classify(
    *, message: str, person: AbstractBaseUser, project_names: Sequence[str], after_answer: bool = False
) -> Classification:
    """`after_answer` says that the last turn was a question, which this one may carry on."""
    if intent := exact_intent(message, project_names):
        return Classification(intent, 1.0, "pattern")
    blanked = with_project_blanked(message, project_names)
    return in_view_of_form(_guess(message, blanked, person), blanked, after_answer=after_answer)


def in_view_of_form(guess: Classification, message: str, *, after_answer: bool = False) -> Classification:
    local = guess.by == "local"
    label = label_by_form(message, guess.label, guess.confidence, local=local, after_answer=after_answer)
    if label is None or (label == guess.label and not guess.unsure):
        return guess
    # A rule has no probability of its own, so it claims the least that is acted on.
    return replace(guess, label=label, confidence=THRESHOLD, by="form")


def _guess(message: str, blanked: str, person: AbstractBaseUser) -> Classification:
    failure = None
    if is_trusted():
        try:
            return _ask_claude(message, person)
        except ModelFailure as error:
            failure = error.kind
    return Classification(*local_label(blanked), by="local", failure=failure)


def _ask_claude(message: str, person: AbstractBaseUser) -> Classification:
    reply = ask_model(
        person=person,
        purpose="classify",
        role="classify",
        system=SYSTEM,
        prompt=as_data("message", message[:LONGEST_SENT]),
        schema=Label,
        timeout=8,
        max_tokens=1024,
    )
    return Classification(reply.value.intent, reply.value.confidence, reply.model)
