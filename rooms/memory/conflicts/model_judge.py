"""Claude's judgment of the pairs that search found. It can only choose a label for a pair that the server sent."""

from collections.abc import Sequence

from django.contrib.auth.base_user import AbstractBaseUser
from pydantic import BaseModel

from loomworks.inference.gateway.calls import as_data, ask_model
from rooms.memory.conflicts.judge import DUPLICATE, Verdict

PAIRS_PER_CALL = 30
LONGEST_TEXT = 2_000  # A longer note keeps the keyless verdict: half a note would mislead the model.

SYSTEM = """You compare pairs of notes from one team's project memory: a saved note and a new one.
Give each pair, by its number, one relation:
- "duplicate": the new note says nothing that the saved one does not.
- "number", "date", "name", "polarity" or "detail": both cannot be true at once, because they give the same subject \
another number, another date or time, another person, place or product, yes against no, or some other detail.
- "compatible": both can be true. Notes about different things, and a note that adds detail, are compatible."""

VERDICTS = {
    "compatible": None,
    "duplicate": DUPLICATE,
    "number": Verdict("contradiction", "number"),
    "date": Verdict("contradiction", "date"),
    "name": Verdict("contradiction", "name"),
    "polarity": Verdict("contradiction", "polarity"),
    "detail": Verdict("contradiction", "detail"),
}


class Judgment(BaseModel):
    pair: int
    relation: str


class Judgments(BaseModel):
    judgments: list[Judgment]


def judge_with_model(*, person: AbstractBaseUser, pairs: Sequence[tuple[str, str]]) -> dict[int, Verdict | None]:
    """Verdicts by index into `pairs` of (new, saved). A pair that the model skipped or mislabelled is left out."""
    prompt = "\n".join(
        f"Pair {at}\n{as_data('saved', saved)}\n{as_data('new', new)}" for at, (new, saved) in enumerate(pairs)
    )
    reply = ask_model(
        person=person, purpose="conflicts", system=SYSTEM, prompt=prompt, schema=Judgments, role="classify"
    )
    return {
        judgment.pair: VERDICTS[judgment.relation.lower()]
        for judgment in reply.value.judgments
        if 0 <= judgment.pair < len(pairs) and judgment.relation.lower() in VERDICTS
    }
