"""The guards on a lasting change: the raw message must itself be an instruction, with one clear target.

Each guard lists what it accepts and matches the whole message. So a question, a negation, a condition, a quotation
and a vague phrase all fail in the same way: they have words that no accepted instruction has.
"""

import re
from dataclasses import dataclass
from typing import Literal

from companion.language.phrasing import command_in, pattern

LONGEST_RANGE = 1000


@dataclass(frozen=True)
class Target:
    kind: Literal["numbers", "that", "all", "topic"]
    numbers: tuple[int, ...] = ()
    topic: str = ""


NUMBER = r"(?:(?:the )?(?:held |saved |project )?(?:notes?|numbers?|no\.)\s*#?|#)\s*\d{1,9}"
NUMBERS = rf"{NUMBER}(?:(?:\s*,\s*(?:and )?| and |\s*&\s*|\s*[-–]\s*| to | through )(?:note )?#?\d{{1,9}})*"
THAT_NOTE = r"(?:(?:that|this|the)(?: (?:last|latest|held))? note(?: i just added)?)"
THAT = rf"(?:{THAT_NOTE}|it|(?:that|this)(?: one)?|(?:the|that) last one|the one i just added)"
_HELD = r"(?: held| pending| waiting)"
ALL_NOTES = rf"(?:(?:all(?: of)?(?: the| my| those| these)?|every){_HELD}?|the{_HELD}) notes"
ALL = rf"(?:{ALL_NOTES}|all(?: of them| held)?|them all|everything(?: (?:that's |that is )?(?:held|waiting|pending))?)"


def _decision(plain_verbs: str, loose_verbs: str) -> re.Pattern[str]:
    """A loose verb has everyday senses too ("drop it", "keep that"), so it counts only beside a named note."""
    return pattern(
        rf"(?:i )?(?:(?:{plain_verbs})|(?:{loose_verbs})(?= (?:{NUMBER}|{THAT_NOTE}|{ALL_NOTES})))"
        rf" (?:(?P<numbers>{NUMBERS}|\d{{1,9}})|(?P<that>{THAT})|(?P<all>{ALL}))"
    )


COMMIT = _decision("save|confirm|commit", "keep|accept|approve")
DISCARD = _decision(
    "dismiss|discard|scrap|scratch|bin", "drop|delete|remove|reject|decline|throw (?:out|away)|get rid of"
)

FORGET = pattern(
    r"(?:you can )?(?:forget|stop remembering|erase|delete|remove|withdraw|wipe|clear|drop)(?: about| that(?= \w))? "
    r"(?P<topic>.+?)(?: from (?:my space|your (?:space|memory)|my (?:personal |private )?notes))?"
)
HEDGE = pattern(
    r"[?？\"“”]|\b(?:if|unless|provided|maybe|perhaps|later|not yet|whatever|once|after|until|no,? wait"
    r"|except|but|or|apart from|other than|besides)\b"
)
APPROVE = pattern(
    r"(?:i )?approve(?:d|(?: (?:it|that|this)(?: one)?)?"
    r"| (?:the|that|this) (?:pending |waiting )?(?P<named>[\w-]+(?: [\w-]+)??)??\s*(?P<card>request|card|action)?)"
)
CONFIRM_SHAPE = pattern(r"\b(?:confirm|sign off|finali[sz]e|accept)\w*\b")
FINALISE = pattern(
    r"(?:waive the rest and )?(?:finali[sz]e(?: it)?|(?:finali[sz]e|commit|confirm|activate"
    r"|lock in|approve|finish(?: setting up)?)"
    r" (?:the|this|my) (?:new )?(?:project(?: brief| draft| set-?up)?|brief|seed))(?: anyway)?"
)
YES = pattern(r"(?:yes|yeah|yep|y|confirm(?:ed)?)(?:,? (?:please|do|do it|do that|confirm|go ahead|thanks)){0,2}[.!]*")
NO = pattern(r"(?:no|nope|n|cancel|don't|never\s*mind|leave it|keep it)(?:,? (?:thanks|thank you|don't|keep it))?[.!]*")
DECISION_TALK = pattern(
    r"\b(?:confirm|commit|discard|dismiss|approve|finali[sz]e|save (?:it|that|this|them|all|everything)"
    r"|(?:sort|handle|fix|do|deal with|take care of) (?:it|that|this|them|whatever)|go ahead|make it so"
    r"|make it happen|go for it|get on with|carry on|proceed|you decide|up to you|fine by me|that works|lgtm"
    r"|(?:wrap|clean|tidy) (?:it |that |this )?up|(?:looks|sounds) (?:good|fine|right|great))\b|#\d"
)


def commit_target(message: str) -> Target | None:
    return _target(COMMIT.fullmatch(command_in(message)))


def discard_target(message: str) -> Target | None:
    return _target(DISCARD.fullmatch(command_in(message)))


def forget_target(message: str) -> Target | None:
    found = FORGET.fullmatch(command_in(message))
    if not found or HEDGE.search(message):
        return None
    topic = found["topic"]
    if numbers := numbers_in(topic):
        return Target("numbers", numbers)
    if pattern(THAT).fullmatch(topic):
        # "Forget it" and "drop it" are how people change the subject.
        return None if topic.casefold() == "it" else Target("that")
    if pattern(r"(?:everything|all)\b.{0,30}").fullmatch(topic) and not pattern(r"about (?!me\b)").search(topic):
        return Target("all")
    return Target("topic", topic=topic)


def asks_to_forget(message: str) -> bool:
    """Not "forget the old prices, they rose in May", which states a fact, nor "forget that note", a held one."""
    command = command_in(message)
    found = pattern(r"(?:forget|stop remembering)(?: about)? (?P<topic>.+)").fullmatch(command)
    if not found or numbers_in(command) or pattern(THAT).fullmatch(found["topic"]):
        return False
    return bool(pattern(r"(?:that|my) ").match(found["topic"])) or not re.search(r"[,;:—–]\s", command)


def names_the_project(message: str) -> bool:
    return bool(pattern(r"\bproject notes?\s*#?\d").search(message))


def approval_target(message: str) -> str | None:
    """The words that name the card ("handbook", "render"): empty if there are none, None if this is no approval."""
    found = APPROVE.fullmatch(command_in(message))
    if not found or HEDGE.search(message):
        return None
    named = (found["named"] or "").casefold()
    return "" if named == "approval" else named


def asks_to_confirm_a_shape(message: str) -> bool:
    return bool(CONFIRM_SHAPE.search(message))


def says_finalise(message: str) -> bool:
    return bool(FINALISE.fullmatch(command_in(message)))


def waives_the_rest(message: str) -> bool:
    return says_finalise(message) and bool(pattern(r"\b(?:waive|anyway)\b").search(message))


def names_a_card(message: str) -> bool:
    found = APPROVE.fullmatch(command_in(message))
    return bool(found and found["card"])


def asks_to_withdraw(message: str) -> bool:
    return bool(pattern(r"(?:withdraw|retract)\b").match(command_in(message)))


def is_plain_yes(message: str) -> bool:
    return bool(YES.fullmatch(message.strip()))


def is_plain_no(message: str) -> bool:
    return bool(NO.fullmatch(message.strip()))


def touches_a_decision(message: str) -> bool:
    """Whatever the model said to such a message could be read as a report of the decision."""
    return bool(DECISION_TALK.search(message)) or is_plain_yes(message)


def numbers_in(message: str) -> tuple[int, ...]:
    """Every note that a message names by number, instruction or not."""
    return tuple(dict.fromkeys(n for found in pattern(NUMBERS).finditer(message) for n in _expand(found[0])))


def _target(found: re.Match[str] | None) -> Target | None:
    if found is None:
        return None
    if found["numbers"]:
        numbers = _expand(found["numbers"])
        return Target("numbers", numbers) if numbers else None
    return Target("that" if found["that"] else "all")


def _expand(words: str) -> tuple[int, ...]:
    numbers: list[int] = []
    for first, last in pattern(r"(\d+)(?:\s*(?:[-–]|to|through)\s*(?:note )?#?(\d+))?").findall(words):
        run = range(int(first), int(last or first) + 1)
        if not 0 < len(run) <= LONGEST_RANGE:
            return ()
        numbers += run
    return tuple(dict.fromkeys(numbers))
