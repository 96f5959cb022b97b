"""The requests in a person's feedback that can be met without a model."""

import re
from dataclasses import dataclass, field

from loomworks.language.negation import has_negation
from rooms.manifestation.organising.words import stems
from rooms.shaping.composing.selecting import Selection

_ABOUT = r"(?:all |any |the )?(?:(?:anything|everything|notes?|parts?|sections?|mentions?) (?:about |on |of )?)?"
_WITHOUT = re.compile(
    rf"\b(?:leave out|remove|drop|omit|exclude|cut|(?:do not|don['’]t) (?:mention|include)) {_ABOUT}(.+)", re.I
)
_ONLY = re.compile(rf"\b(?:focus (?:only )?on|concentrate on|only (?:cover|include|keep)|keep only) {_ABOUT}(.+)", re.I)
_BACK = re.compile(
    rf"\b(?:(?:put|bring|add) back|restore) {_ABOUT}(.+)"
    rf"|\b(?:put|bring|add|include) {_ABOUT}(.+) (?:back(?: in)?|again)$",
    re.I,
)
_TITLE = re.compile(
    r"\b(?:call it|title it|retitle it(?: as| to)?|(?:change|set) the title to) [\"“']?(.+?)[\"”']?$", re.I
)
_SHORTER = re.compile(r"\b(?:shorter|shorten|too long|more concise|briefer)\b", re.I)
_LONGER = re.compile(r"\b(?:longer|too short|more detail(?:ed|s)?|expand)\b", re.I)
_CLAUSES = re.compile(
    r"[.;!\n](?:\s+|$)|\n|,? (?:and|but) (?=(?:also )?(?:make|leave|remove|drop|focus|call|keep|cut|put|bring) )"
)
# Opens a line that passes on a review's findings. A model may have written them, so they give no orders.
FINDINGS = "The review found:"
HELP = "“shorter”, “longer”, “leave out …”, “put back …”, “focus on …” and “call it …”"


@dataclass
class Wishes:
    selection: Selection = field(default_factory=Selection)
    length: float = 1.0
    title: str = ""
    # In our words, never the person's: these are kept on the draft, where an erasure would not find them.
    understood: list[str] = field(default_factory=list)


def read_feedback(feedback: str) -> Wishes:
    wishes = Wishes()
    for clause in map(str.strip, _CLAUSES.split(re.sub(rf"(?m)^{FINDINGS}.*", "", feedback))):
        if match := _asked(_TITLE, clause):
            wishes.title = match[1][:200]
            wishes.understood.append("a new title")
        elif match := _asked(_WITHOUT, clause):
            wishes.selection.without += _phrases(match[1])
            wishes.understood.append("something to leave out")
        elif match := _asked(_BACK, clause):
            _put_back(wishes.selection, _phrases(match[1] or match[2]))
            wishes.understood.append("something to put back")
        elif match := _asked(_ONLY, clause):
            _put_back(wishes.selection, _phrases(match[1]))
            wishes.selection.words += _phrases(match[1])
            wishes.understood.append("a focus")
        elif _asked(_SHORTER, clause):
            wishes.length *= 0.6
            wishes.understood.append("shorter")
        elif _asked(_LONGER, clause):
            wishes.length *= 1.6
            wishes.understood.append("longer")
    return wishes


def _put_back(selection: Selection, phrases: list[str]) -> None:
    wanted = [set(stems(phrase)) for phrase in phrases]
    selection.without = [phrase for phrase in selection.without if set(stems(phrase)) not in wanted]


def _asked(request: re.Pattern[str], clause: str) -> re.Match[str] | None:
    match = request.search(clause)
    return match if match and not has_negation(clause[: match.start()]) else None


def _phrases(text: str) -> list[str]:
    text = re.sub(r" (?:sections?|parts?|please)\b", "", text)
    return [phrase.strip(" \"“”'") for phrase in re.split(r",| and | or ", text) if phrase.strip()]
