"""An instruction to close, reopen, reassign or re-date an action. Like every guard, it matches the whole message."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from companion.language.phrasing import command_in, pattern, request_in
from loomworks.language.periods import find_periods

Act = Literal["done", "dropped", "open", "owner", "due"]

_NOUN = r"(?:action(?: item| point)?|task|to-?do)"
_ANY = r"(?P<target>.{1,160}?)"
# "Close the gate" and "move the piano to Friday" are about the world, so an everyday verb needs the noun.
_NAMED = rf"(?P<target>(?:.{{1,120}}? )?{_NOUN}(?: .{{1,120}}?)?)"
_DUE = r"(?:due (?:date|day)|deadline|date)"
_SET = r"(?:set|change|move|push|extend|update)"
FORMS: list[tuple[Act, str]] = [
    ("open", rf"mark {_ANY} (?:as )?(?:open|not done|undone)"),
    ("open", rf"re-?open {_NAMED}"),
    ("done", rf"mark {_ANY} (?:off )?(?:as )?(?:done|completed?|finished|closed)"),
    ("done", rf"set {_NAMED} (?:as|to) (?:done|completed?|finished|closed)"),
    ("done", rf"(?:close(?: off| out)?|complete|(?:tick|check|cross) off) {_NAMED}"),
    ("done", rf"(?:tick|check|cross) {_NAMED} off"),
    ("dropped", rf"mark {_ANY} as (?:dropped|cancell?ed)"),
    ("dropped", rf"(?:drop|cancel) {_NAMED}"),
    ("due", rf"{_SET} the {_DUE} (?:of|for|on) {_NAMED} to (?P<value>.+)"),
    ("due", rf"{_SET} {_NAMED}(?:'s)? {_DUE} to (?P<value>.+)"),
    ("due", rf"make {_NAMED} due (?P<value>.+)"),
    ("owner", rf"(?:set|change) the owner (?:of|for|on) {_NAMED} to (?P<value>.+)"),
    ("owner", rf"re-?assign {_ANY} to (?P<value>(?:(?! to ).)+)"),
    ("owner", rf"(?:assign|give|hand(?: over)?|pass) {_NAMED}(?: over)? to (?P<value>(?:(?! to ).)+)"),
    (
        "due",
        rf"(?:move|push(?: back)?|postpone|extend|re-?date|reschedule|bring forward) {_NAMED}"
        r"(?: back| forward)? (?:to|until|till|for) (?P<value>(?:(?! to ).)+)",
    ),
]
INSTRUCTIONS = [(act, pattern(source)) for act, source in FORMS]
QUALIFIED = pattern(
    r"[?？;]|n't\b|\b(?:if|unless|provided|assuming|maybe|perhaps|probably|later|when(?:ever)?|once|after|until|not|no"
    r"|never|except|but|or|all|every|each|both|any|actions|tasks|whichever|whatever|other)\b"
)
NUMBERED = pattern(
    rf"(?:the )?(?:{_NOUN} (?:(?P<place>\d{{1,3}}) (?:of|in) |in |of |from )?)?(?:note )?#(?P<number>\d{{1,9}})"
)
JUST_SHOWN = pattern(rf"it|(?:that|this)(?: one| {_NOUN})?")
NOT_ITS_WORDS = pattern(rf"\b(?:{_NOUN}|open|overdue|about|regarding)\b|'s\b")
ANY_REQUEST = pattern(
    r"\b(?:mark|set|close|complete|tick|re-?open|re-?assign|assign|give|hand|move|push|postpone|re-?date|drop|cancel|done"
    r"|finished|completed|closed|due|deadline|actions|tasks|please)\b"
)


@dataclass(frozen=True)
class ActionRequest:
    act: Act
    target: str
    value: str = ""  # The new owner or day, as it was said.

    @property
    def number(self) -> tuple[int, int | None] | None:
        """The note's number, and which of its actions, as in "action 2 of #12"."""
        found = NUMBERED.fullmatch(self.target)
        return (int(found["number"]), int(found["place"]) if found["place"] else None) if found else None

    @property
    def points_back(self) -> bool:
        return bool(JUST_SHOWN.fullmatch(self.target))

    @property
    def words(self) -> str:
        return NOT_ITS_WORDS.sub(" ", self.target)


def action_instruction(message: str) -> ActionRequest | None:
    """The guard. A question, a negation, a condition and a quotation are no instruction."""
    request = _read(command_in(message))
    return None if request is None or QUALIFIED.search(f"{request.target} {request.value}") else request


def action_request(message: str) -> ActionRequest | None:
    """What "could you close the tent action?" would have done. It is only ever offered."""
    return _read(request_in(message))


def words_about_an_action(message: str) -> str:
    return NOT_ITS_WORDS.sub(" ", ANY_REQUEST.sub(" ", message))


def due_day_in(words: str, *, today: date) -> date | None:
    """The words must be one day or period, and nothing else. A period is due on its last day."""
    periods = find_periods(words, today=today, lean="future")
    if len(periods) != 1:
        return None
    rest = f"{words[: periods[0].start]} {words[periods[0].end :]}"
    only_leads_in = pattern(r"(?:\s|\b(?:on|by|in|the|end|start|beginning|of|this|next)\b)*").fullmatch(rest)
    return periods[0].last if only_leads_in else None


def _read(command: str) -> ActionRequest | None:
    for act, form in INSTRUCTIONS:
        if found := form.fullmatch(command):
            return ActionRequest(act, found["target"], found.groupdict().get("value", ""))
    return None
