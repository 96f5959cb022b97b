"""Claude's judgment of pairs that the server chose. It counts only with a quotation that the evidence really has."""

from collections.abc import Sequence

from django.contrib.auth.base_user import AbstractBaseUser
from pydantic import BaseModel, Field

from loomworks.inference.comparison.clauses import clause
from loomworks.inference.comparison.pairs import knows_figure, setting_of
from loomworks.inference.comparison.quotations import find_quotation
from loomworks.inference.comparison.verdicts import Comparison, Difference, Excerpt, Verdict
from loomworks.inference.gateway.calls import ModelFailure, as_data, ask_model, is_trusted

PAIRS_PER_CALL = 30
LONGEST_TEXT = 2_000  # A longer text keeps the keyless verdict: half of it would mislead.
STRENGTH = 0.99

SYSTEM = """You compare numbered pairs from one team's project memory: some evidence, and a statement.
Give each pair one relation:
- "supported": the evidence says all that the statement does.
- "number", "date", "name", "polarity" or "detail": both cannot be true, because they give the same subject another \
number, another date or time, another person, place or product, yes against no, or some other detail.
- "neither": anything else. Texts about different things are neither, and so is a later report of progress.
Unless it is "neither", quote exactly the words of the evidence that settle it. In doubt, say "neither"."""

DIFFERENCES: dict[str, Difference] = {name: name for name in ("number", "date", "name", "polarity", "detail")}


class Judgment(BaseModel):
    pair: int
    relation: str
    quotation: str = Field(description="Copied exactly from the evidence.")


class Judgments(BaseModel):
    judgments: list[Judgment]


def ask_claude(
    pairs: Sequence[tuple[Excerpt, Excerpt]], *, person: AbstractBaseUser, purpose: str
) -> dict[int, Comparison]:
    """By index into the pairs of (statement, evidence). One that it skipped, or could not prove, is left out."""
    asked = [at for at, pair in enumerate(pairs) if all(len(each.text) <= LONGEST_TEXT for each in pair)]
    judged = {}
    for start in range(0, len(asked) if is_trusted() else 0, PAIRS_PER_CALL):
        batch = asked[start : start + PAIRS_PER_CALL]
        prompt = "\n".join(
            f"Pair {number}\n{_shown('evidence', pairs[at][1])}\n{_shown('statement', pairs[at][0])}"
            for number, at in enumerate(batch)
        )
        try:
            reply = ask_model(
                person=person, purpose=purpose, system=SYSTEM, prompt=prompt, schema=Judgments, role="classify"
            )
        except ModelFailure:  # The gateway has logged and metered it.
            break
        for judgment in reply.value.judgments:
            if 0 <= judgment.pair < len(batch) and (proved := _proved(judgment, *pairs[batch[judgment.pair]])):
                judged[batch[judgment.pair]] = proved
    return judged


def _shown(tag: str, excerpt: Excerpt) -> str:
    setting = {"heading": " / ".join(excerpt.heading), "said_on": excerpt.said_on}
    return as_data(tag, excerpt.text, **{name: value for name, value in setting.items() if value})


def _proved(judgment: Judgment, statement: Excerpt, evidence: Excerpt) -> Comparison | None:
    relation = judgment.relation.lower()
    if relation == Verdict.NEITHER:
        return Comparison(by_claude=True)
    if (span := find_quotation(judgment.quotation, evidence.text)) is None:
        return None
    if relation in DIFFERENCES:
        return Comparison(Verdict.CONTRADICTED, span, DIFFERENCES[relation], STRENGTH, by_claude=True)
    known = clause(evidence.text), setting_of(evidence)
    if relation == Verdict.SUPPORTED and all(knows_figure(each, *known) for each in clause(statement.text).figures):
        return Comparison(Verdict.SUPPORTED, span, strength=STRENGTH, by_claude=True)
    return None
