"""Cutting a note's text from the raw message. What is held is always the person's own words."""

import re
from dataclasses import dataclass

from companion.language.guards import NUMBER, THAT, Target, numbers_in
from companion.language.phrasing import command_in, pattern, unquoted, without_opening
from companion.language.privacy import confided
from loomworks.language.dates import MONTH_NAMES
from loomworks.language.periods import WEEKDAYS

_PLACE = r"(?:the |this )?(?:project|record|notes|memory)"
_BREAK = r"(?:\s*[:,—–]\s*| -+ |[.!]?$)"
LEAD_IN = pattern(
    r"(?:(?:ok(?:ay)?|also|and|oh|hey|btw|please|just|companion),? ){0,3}"
    r"(?P<asked>(?:can|could|would) you (?:please )?)?"
    r"(?:"
    # These open ordinary sentences too ("Record sales were…"), so they need a "that" or a break after them.
    r"(?:note(?: down)?|record|log|capture|hold|add|save"
    r"|(?:make|take|add|hold|save) a (?:quick )?note"
    rf"|(?:new|quick) note|remind me|you should know|(?:add|put|save)(?: this)? (?:to|in) {_PLACE})"
    rf"(?: this(?: down)?)?(?: (?:to|in|for) {_PLACE})?(?:{_BREAK}| (?:that|saying)\b\s*)"
    r"|(?:remember|(?:jot|write)(?: this)? down|(?:keep|bear) in mind|don't forget|fyi|for the record|just so you know"
    rf"|heads up)(?: this)?(?:{_BREAK}| (?:that\b\s*)?)"
    rf"|for {_PLACE}{_BREAK}"
    r")"
)
NO_CONTENT = pattern(
    r"(?:(?:save|keep|hold|remember|note|add|confirm|do) )?"
    r"(?:it|this|that|them|all|something|everything|yes|no|ok(?:ay)?|me|(?:this|that|something) (?:for|about) me)?"
)


def note_text(message: str) -> str:
    """The message without "note that", "remember" and their like. Empty if nothing is left to hold."""
    private = confided(message)
    text = message.strip() if private is None else unquoted(private)
    if lead_in := LEAD_IN.match(text):
        text = unquoted(text[lead_in.end() :])
        text = text.rstrip("?").rstrip() if lead_in["asked"] else text
    says_nothing = len(text) < 60 and NO_CONTENT.fullmatch(command_in(text))
    return "" if says_nothing or not re.search(r"\w", text) else text


@dataclass(frozen=True)
class Rewording:
    """New wording for one note. With `old`, only those words change. `whole` means that `new` is the entire text."""

    target: Target
    new: str
    old: str = ""
    whole: bool = False


_TARGET = rf"(?P<target>{NUMBER}|{THAT}\b|the note (?:about|on) .{{1,80}}?|the (?:\w+ ){{1,3}}note)"
_VERB = r"(?:change|edit|update|correct|revise|reword|amend|fix|rewrite|replace|alter|modify|make)"
_SAYS = r"(?:to say|to read|so (?:that )?it (?:says|reads)|(?:it )?should (?:say|read)|say|read)(?: that)?:?"
_SWAP = r"(?:replace|change|swap) (?P<old>.{1,200}?) (?:with|to|for) (?P<new>.{1,2000}?)"
_THIS_NOT_THAT = r"(?P<new>\S+?),? (?:not|instead of) (?P<old>\S+?)\.?"
_BRIEF_OR_QUOTED = r"(?P<new>\S+|[\"“].+[\"”]\.?)"
CHANGES = [
    pattern(rf"in {_TARGET},? {_SWAP}\.?"),
    pattern(rf"{_SWAP} in {_TARGET}\.?"),
    pattern(rf"{_VERB} {_TARGET}[,:]? (?:(?:it )?should be |to )?{_THIS_NOT_THAT}"),
    pattern(rf"{_TARGET}[,:]? (?:it )?should be {_THIS_NOT_THAT}"),
    pattern(rf"{_VERB} {_TARGET} from (?P<old>.{{1,200}}?) to (?P<new>.{{1,2000}}?)\.?"),
    pattern(rf"{_VERB} {_TARGET},? (?P<whole>{_SAYS}) (?P<new>.+)"),
    pattern(rf"{_TARGET} (?P<whole>should (?:say|read))(?: that)?:? (?P<new>.+)"),
    pattern(rf"(?:{_VERB}|correction to) {_TARGET}(?: to| with| as)?(?P<whole>:)\s*(?P<new>.+)"),
    pattern(rf"(?!make|fix|replace){_VERB} {_TARGET},? to (?P<new>.+)"),
    pattern(rf"replace {_TARGET} with (?P<new>.+)"),
    # These go on as ordinary speech too ("that should be all for today"), so their words are few, or quoted.
    pattern(rf"{_VERB} {_TARGET},? (?:to|with|as|it should be) {_BRIEF_OR_QUOTED}"),
    pattern(rf"{_TARGET}(?: is wrong[,.] it)? should be {_BRIEF_OR_QUOTED}"),
]
# Unquoted new words run to the end of the message, so they could swallow what qualifies the instruction.
SECOND_THOUGHT = pattern(
    r"[?？]|^(?:something|anything|whatever|what you|better|well|nicer|clearer|(?:more|less) (?!than)|actually,? no)\b"
    r"|\b(?:or (?:maybe|not|something)|but not yet|no,? wait|never\s*mind)\b"
    r"|, (?:right|i (?:think|guess|suppose)|maybe|perhaps|probably|\w+n't it)\W*$"
)
CONDITION = pattern(r"\b(?:if|unless|provided|assuming|as (?:long|soon) as)\b")
LOOSE_ENDING = pattern(r"\b(?:when|once|later|maybe|perhaps|you|your)\b|^(?:be|make|mention|include|reflect|match)\b")
# A fragment such as "Friday" stands in for the one word of its kind in the note.
KINDS_OF_WORD = [
    pattern(rf"\b(?:{'|'.join(WEEKDAYS)})\b"),
    re.compile(rf"\b(?:{'|'.join(map(str.title, MONTH_NAMES))})\b"),
    pattern(r"[£$€¥]\s?\d+(?:[.,]\d+)*[km]?\b"),
    pattern(r"(?<![\w#])\d+(?:[.,:]\d+)*(?!\w)"),
]
SHORTEST_SENTENCE = 4


def read_change(message: str) -> Rewording | None:
    text = without_opening(message)
    found = next(filter(None, (form.fullmatch(text) for form in CHANGES)), None)
    if found is None or text.endswith(("?", "？")) or _is_qualified(found):
        return None
    parts = found.groupdict()
    return Rewording(
        target=_change_target(parts["target"]),
        new=unquoted(parts["new"]),
        old=unquoted(parts.get("old") or ""),
        whole=bool(parts.get("whole")),
    )


def changed_text(change: Rewording, current: str) -> str | None:
    """The note's text after the change, or None if it is not clear which words are meant."""
    if change.old:
        return _swap_only(re.compile(rf"(?<!\w){re.escape(change.old)}(?!\w)", re.I), change.new, current)
    if change.whole or len(change.new.split()) >= SHORTEST_SENTENCE:
        return change.new or None
    fragment = change.new.rstrip(".")
    kind = next((kind for kind in KINDS_OF_WORD if kind.fullmatch(fragment)), None)
    return _swap_only(kind, fragment, current) if kind else None


def _is_qualified(found: re.Match[str]) -> bool:
    """The more plainly the new words are set apart (by "to say", a colon or quotation marks), the freer they are."""
    new, lead = found["new"].strip(), found.groupdict().get("whole") or ""
    if unquoted(new) != new:
        return False
    doubts = [SECOND_THOUGHT, *([] if lead.endswith(":") else [CONDITION]), *([] if lead else [LOOSE_ENDING])]
    return any(doubt.search(new) for doubt in doubts)


def _swap_only(old: re.Pattern[str], new: str, text: str) -> str | None:
    swapped, count = old.subn(lambda _: new, text)
    return swapped if count == 1 else None


def _change_target(words: str) -> Target:
    if numbers := numbers_in(words):
        return Target("numbers", numbers)
    if pattern(THAT).fullmatch(words):
        return Target("that")
    return Target("topic", topic=pattern(r"^the (?:note (?:about|on) )?| note$").sub("", words))
