"""The closed sets of words that readings use."""

from django.db import models


class Precision(models.TextChoices):
    DAY = "day"
    MONTH = "month"


class DayBasis(models.TextChoices):
    HEADING = "heading", "its heading"
    DATELINE = "dateline", "a date line in its file"
    NAME = "name", "its file's name"
    MESSAGE = "message", "when the message was sent"
    WORDS = "words", "its own words"
    TYPED = "typed", "when it was added"
    PERSON = "person", "a person"


class Boilerplate(models.TextChoices):
    NOTHING = "nothing", "says that there is nothing"
    LABEL = "label", "a bare label"
    REPEATED = "repeated", "the same words in many files"
    PERSON = "person", "set aside by a person"


class Kind(models.TextChoices):
    DECISION = "decision"
    ACTION = "action"
    RISK = "risk"
    QUESTION = "question", "Open question"


class Outcome(models.TextChoices):
    AGREED = "agreed"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    DEFERRED = "deferred"
    PROPOSED = "proposed"  # A decision record that has yet to be accepted.
    SUPERSEDED = "superseded"


class EntryState(models.TextChoices):
    OPEN = "open"
    DONE = "done"
    DROPPED = "dropped"
    STANDING = "standing"
    SUPERSEDED = "superseded"
    STRUCK = "struck", "Not one"  # A person said that the reading was wrong.


class Basis(models.TextChoices):
    STRUCTURE = "structure", "read from the file's structure"
    WORDING = "wording", "read from its wording"
    MODEL = "model", "read by the local model"
    CLAUDE = "claude", "read by a language model"
    PERSON = "person", "added by a person"


class Effect(models.TextChoices):
    FINISHES = "finishes", "seems to finish this action"
    REVERSES = "reverses", "seems to reverse this decision"


def states_of(kind: str) -> tuple[EntryState, ...]:
    """An entry starts in the first."""
    if kind == Kind.DECISION:
        return EntryState.STANDING, EntryState.SUPERSEDED, EntryState.STRUCK
    return EntryState.OPEN, EntryState.DONE, EntryState.DROPPED, EntryState.STRUCK
