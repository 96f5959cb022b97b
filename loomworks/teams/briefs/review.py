"""What is missing or unclear in a brief. Rules always run; a model, where there is one, may add to them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from django.contrib.auth.base_user import AbstractBaseUser
from pydantic import BaseModel

from loomworks.inference.gateway.calls import as_data, ask_model
from loomworks.language.numbers import NUMBER_WORDS
from loomworks.teams.briefs.parts import PARTS

MISSING, UNCLEAR = "missing", "unclear"
MAX_QUESTION_LENGTH = 400


@dataclass(frozen=True)
class Gap:
    part: str
    kind: str
    message: str


@dataclass(frozen=True)
class Rule:
    """A part is unclear if it matches `when` and not `unless`."""

    parts: tuple[str, ...]
    when: str
    message: str
    unless: str = r"(?!)"


_CHECKABLE = (
    rf"\d|\b({'|'.join(NUMBER_WORDS)}|no|none|every|all|each|half|twice|without|before|by|when|until|"
    r"signed|signs|approved|approves|accepted|accepts|passes|published|delivered|shipped|launched|opens)\b"
)

RULES = (
    Rule(
        parts=tuple(PARTS),
        when=r"\b(tbd|tbc|todo|to be (decided|confirmed|determined))\b|\?\?|^\W*(not sure|dunno|idk)\b|^\W+$",
        message="This still holds a placeholder. What should it say?",
    ),
    Rule(
        parts=("purpose",),
        when=r"^\W*[a-z]+(\W+[a-z]+){0,2}\W*$",
        message="This is too short to tell which notes belong. What should change, and for whom?",
    ),
    Rule(
        parts=("audience",),
        when=r"^\W*(the |all |our )?(everyone|everybody|anyone|anybody|all|people|users|stakeholders|whoever)\W*$",
        message="This could be anybody. Who reads first, and what do they already know?",
    ),
    Rule(
        parts=("constraints",),
        when=r"\b(asap|soon|quickly|cheap(ly)?|(tight|small|limited|low) (budget|deadline|timeline|schedule))\b",
        unless=r"\d",
        message="This names a limit but not its size. What is the date or the amount?",
    ),
    Rule(
        parts=("success",),
        when=r"\b(better|good|great|happy|happier|improved?|successful|success|more|faster|well|nice)\b",
        unless=_CHECKABLE,
        message="This would be hard to check. What number, date or event would show it?",
    ),
    Rule(
        parts=("purpose", "constraints", "success"),
        when=r"\b(etc|and so on|and stuff|whatever|somehow)\b",
        message="This trails off. What else is meant?",
    ),
)


def find_gaps(brief: Mapping[str, str]) -> list[Gap]:
    """At most one gap for each part, in the parts' order."""
    return [gap for name in PARTS if (gap := next(_gaps_in(name, brief.get(name, "").strip()), None))]


def _gaps_in(name: str, text: str) -> Iterator[Gap]:
    if not text:
        yield Gap(name, MISSING, PARTS[name].if_missing)
    for rule in RULES:
        if name in rule.parts and re.search(rule.when, text, re.I) and not re.search(rule.unless, text, re.I):
            yield Gap(name, UNCLEAR, rule.message)


class Doubt(BaseModel):
    part: str
    quotation: str
    question: str


class Doubts(BaseModel):
    doubts: list[Doubt]


SYSTEM = (
    "You review the brief of a project before work starts. List only what a new colleague would truly need to ask: "
    "wording that could mean two things, a limit with no size, a goal that cannot be checked, or two parts that "
    f"disagree. For each doubt give the part ({', '.join(PARTS)}), a short verbatim quotation from that part, and one "
    "plain question to its author. Give at most one doubt for each part, and none for a part that is clear."
)


def ask_for_gaps(*, person: AbstractBaseUser, name: str, brief: Mapping[str, str]) -> tuple[list[Gap], str]:
    """The model's doubts and its name. A doubt about words that are not in the brief is dropped."""
    written = {part: text for part, text in brief.items() if text}
    prompt = "\n".join(as_data(tag, text) for tag, text in {"name": name, **written}.items())
    reply = ask_model(person=person, purpose="review_brief", system=SYSTEM, prompt=prompt, schema=Doubts)
    gaps: dict[str, Gap] = {}
    for doubt in reply.value.doubts:
        part, quotation, question = doubt.part.strip().lower(), doubt.quotation.strip(), doubt.question.strip()
        is_usable = 0 < len(question) <= MAX_QUESTION_LENGTH and question.isprintable()
        if is_usable and quotation and quotation in written.get(part, ""):
            gaps.setdefault(part, Gap(part, UNCLEAR, question))
    return list(gaps.values()), reply.model
