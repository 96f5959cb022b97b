"""Recognising a grant, and its terms, in a person's own words. Pure: no model and no database.

A grant is a permission phrase followed at once by something that the Companion can do. Words that are not understood
never widen a grant: they are returned as `unread`, and such a grant always asks first. A standing order ("from now on,
take snapshots without asking") is a grant too, but only when every word of it is understood.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from delegation.grants.expiry import COUNT, cut_expiry, read_count
from delegation.grants.scope import EVERYWHERE, HERE, with_project_as_here
from delegation.grants.terms import Capability, Mode

LONGEST_GRANT = 600


def _pattern(source: str) -> re.Pattern[str]:
    """A space stands for any run of white space, and an apostrophe for either kind."""
    return re.compile(source.replace(" ", r"\s+").replace("'", "['’]"), re.I)


FILING = _pattern(r"\s*(?:please )?(?:remember|note|keep in mind)(?: about me| this| that)?\s*[:,]?\s*")
OPENER = (
    r"(?:(?:ok(?:ay)?|yes|sure|also|and|so|hey|please|companion|from now on|going forward|in (?:the )?future)[,:]? )*"
)
BEFORE = r"(?P<before>(?:in|for|on|until|across|today|this|whenever)\b[^,.]{0,80}, )?"
HOW = r"(?P<how>(?:always|automatically) )?"
PERMISSION = _pattern(
    rf"{OPENER}{BEFORE}(?:"
    r"(?:you|the companion) (?:can|may|(?:have|has|'ve got) (?:my )?(?:permission|authority|blessing|go-ahead) to)"
    r"|(?:you(?:'re| are)|the companion is) (?:now |hereby )?"
    r"(?:allowed|authori[sz]ed|permitted|free|welcome|cleared|ok(?:ay)?) to"
    r"|i(?:'m| am)? (?:hereby |now )?(?:authori[sz](?:e|ing)|allow(?:ing)?|permit(?:ting)?|trust|empower"
    r"|(?P<pre>pre-?authori[sz]e)) (?:you|the companion) to"
    r"|i(?:'m| am)? (?:hereby |now )?(?:giv(?:e|ing)|grant(?:ing)?) you (?:the |my )?(?:permission|authority|right) to"
    r"|(?:i'm|i am|it's|it is) (?:fine|ok(?:ay)?|happy|alright) (?:for you to|with you|if you)"
    r"|i(?:'ll| will)? let you|permission (?:is )?granted(?: to|:)|go ahead and|feel free to"
    r"|(?P<no_need>you (?:don't|no longer) (?:need|have) to ask(?: me)? (?:before|to)"
    r"|you (?:don't|no longer) need my (?:approval|permission) (?:before|to)"
    r"|(?:no need to ask|don't ask|stop asking)(?: me)? before)"
    rf") (?:(?:now|also|go ahead and) )*{HOW}"
)
ORDER = _pattern(rf"{OPENER}{BEFORE}(?:just )?{HOW}")
# "Take a snapshot without asking" asks for one snapshot.
STANDING = _pattern(r"\b(?:from now on|going forward|in (?:the )?future|always|whenever)\b")

SOME = r"(?:(?:a|an|the|any|all|my|our|new|fresh|pending|saved|confirmed|existing|project(?:'s)?) )*"
SHAPE_TYPES = {
    "handbook": r"handbooks?",
    "one_pager": r"one-?\s*pagers?",
    "status_report": r"status reports?",
    "decision_log": r"decision logs?",
    "faq": r"faqs?",
    "agenda": r"agendas?",
    "timeline": r"timelines?",
    "requirements": r"requirements(?: (?:documents?|docs?|specifications?|specs?))?",
}
DRAFTS = rf"(?:{'|'.join(SHAPE_TYPES.values())}|specifications?|specs?|drafts?|shapes?|documents?|docs?|reports?)"
FILES = r"(?:art[ie]facts?|renders?|pdfs?|(?:final )?files?|outputs?)"
SNAPSHOTS = r"(?:snapshots?|manifestations?)"
MAKE = r"(?:mak(?:e|ing)|creat(?:e|ing)|produc(?:e|ing)|generat(?:e|ing)|build(?:ing)?|prepar(?:e|ing)|start(?:ing)?)"
# With no object, only a verb that ends its clause counts: "you can render the wall" is about plaster.
ALONE = rf"(?=\s*(?:$|[,.;!]|(?:and|or|without|whenever|automatically|for me)\b|{HERE.pattern}|{EVERYWHERE.pattern}))"
ABILITIES = {
    Capability.DERIVE_MANIFESTATION: _pattern(
        rf"(?:{MAKE}|tak(?:e|ing)|refresh(?:ing)?|updat(?:e|ing)) {SOME}{SNAPSHOTS}\b"
        rf"|(?:re-?)?(?:deriv(?:e|ing)|organi[sz](?:e|ing)|snapshot)"
        rf"(?: {SOME}(?:{SNAPSHOTS}|notes|memory|knowledge)\b(?: into {SOME}{SNAPSHOTS})?|{ALONE})"
    ),
    Capability.REVISE_SPECIFICATION: _pattern(
        rf"(?:revis(?:e|ing)|redraft(?:ing)?|rewrit(?:e|ing)|rework(?:ing)?|edit(?:ing)?|updat(?:e|ing)|amend(?:ing)?)"
        rf" {SOME}{DRAFTS}\b|(?:revise|redraft){ALONE}|{MAKE} revisions\b"
    ),
    Capability.INITIATE_RENDER: _pattern(
        rf"(?:re-?)?render(?:ing)?(?: {SOME}(?:{FILES}|{DRAFTS})\b|{ALONE})|(?:{MAKE}|initiate|run) {SOME}{FILES}\b"
    ),
    Capability.PRODUCE_SPECIFICATION: _pattern(
        rf"(?:{MAKE}|draft(?:ing)?|writ(?:e|ing)(?: up)?|draw up) {SOME}{DRAFTS}\b|draft{ALONE}"
    ),
}
# Without one of these, words left over mark a fact about the world: "you can edit documents in the shared drive".
OUR_WORDS = _pattern(r"draft|revis|render|deriv|snapshot|manifestation|spec|art[ie]fact")
AND = _pattern(r"\s*(?:,\s*(?:(?:and|or) )?|(?:and|or) )(?:also )?(?:to )?")

ASK_FIRST = _pattern(
    r"\b(?:(?:but |just |as long as you |if you )?(?:always )?(?:ask|check with)(?: me)? (?:first|each time|every time)"
    r"|with my approval|(?:after|once|if) i approve)\b"
)
NO_ASKING = _pattern(
    r"\b(?:without (?:asking|checking(?: with)?|consulting|(?:my )?(?:approval|permission|confirmation))(?: me)?"
    r"(?: first| each time| every time)?|(?:no need|you don't (?:need|have)) to (?:ask|check with)(?: me)?(?: first)?"
    r"|automatically|on your own|by yourself|pre-?authori[sz]ed|no approval needed)\b"
)
USES = _pattern(
    rf"\b(?:(?:up to |at most )?({COUNT}) times?|(?:just |only )?(?:this )?(once|twice)(?=\s*(?:$|[,.;!])))"
)
FILLER = _pattern(
    r"\b(?:for me|for us|on my behalf|from now on|going forward|please|thanks|thank you|only|too|as well|now|and|but"
    r"|any\s*time|at any time|as needed|when(?:ever)? (?:needed|i ask|you (?:like|want|need to|see fit)))\b"
)
# "You can draft specifications, but not yet" and "... is what Ana told the intern" give no permission.
TAKEN_BACK = _pattern(r"\?|^\W*(?:is|was|means)\b|\b(?:not yet|just kidding|said|says|told)\b")

NO_LONGER = _pattern(
    rf"{OPENER}(?:you (?:may|can) no longer|you(?:'re| are) no longer \w+ to|you no longer have (?:my )?\w+ to"
    r"|you (?:can't|cannot|may not|must not)(?=.*\bany\s*(?:more|longer)\b)"
    r"|forget (?:that )?you (?:can|may)|i no longer (?:allow|authori[sz]e|permit) you to) (?P<what>.+)"
)
# These open rules for people too ("Stop drafting contracts by hand"), so nothing may follow the work.
FORBIDS = _pattern(
    rf"{OPENER}(?:stop|no more|never|(?:don't|do not)(?= .*\b(?:any\s*more|again|anything)\b)"
    r"|you (?:can't|cannot|may not|must not|mustn't)"
    r"|(?:you(?:'re| are) not|you aren't) (?:allowed|permitted|authori[sz]ed) to|i forbid you to"
    r"|you (?:don't|do not) have (?:my )?permission to) (?P<what>.+?)"
    r"(?: (?:anything|again|any\s*more|for me|please))*[.!]*"
)
ANY_LONGER = _pattern(r" any\s*(?:more|longer)\b")
# Whatever stands beside "permission" must be the Companion's work: "cancel the planning permission" is about a house.
REVOKE = _pattern(
    rf"{OPENER}(?:(?:i )?(?:revoke|withdraw|cancel|remove|take back|forget)|you no longer have)"
    r"(?: (?:all|of|the|your|my|that|those|every|any))*(?P<kind> \w+)?? (?:permissions?|grants?|authori[sz]ations?)"
    r"(?: (?:that )?i(?:'ve)? (?:gave|given|granted)(?: to)?(?: you)?)?"
    r"(?: (?:to|for) (?P<what>.+)|(?:,? (?:please|now))?[.!]*)"
)
UNDECIDED = _pattern(r"[?？]|\b(?:if|unless|maybe|perhaps|except|not yet|said|says|just kidding)\b")
MENTIONS = {
    Capability.DERIVE_MANIFESTATION: _pattern(rf"\b(?:{SNAPSHOTS}|deriv|organi[sz])"),
    Capability.PRODUCE_SPECIFICATION: _pattern(rf"\b(?:drafting|draft\b|(?:{MAKE}|writ(?:e|ing)) {SOME}{DRAFTS})"),
    Capability.REVISE_SPECIFICATION: _pattern(r"\b(?:revis|redraft|rewrit|rework)"),
    Capability.INITIATE_RENDER: _pattern(r"\b(?:render|art[ie]fact)"),
}


@dataclass(frozen=True)
class GrantWords:
    """What a sentence asks for, apart from where: see `scope`."""

    text: str
    capabilities: tuple[Capability, ...]
    mode: Mode
    expires_at: datetime | None
    shape_types: dict[Capability, str]  # Empty text for any kind of document.
    max_uses: int | None
    unread: str


def is_grant(message: str, project_names: Sequence[str] = ()) -> bool:
    return recognise_grant(message, now=datetime.now(UTC), project_names=project_names) is not None


def recognise_grant(message: str, *, now: datetime, project_names: Sequence[str] = ()) -> GrantWords | None:
    """`now` carries the speaker's time zone. `project_names` are the names and addresses that a scope may use."""
    filing = FILING.match(message)
    text = message[filing.end() if filing else 0 :].strip()
    parts = _split(with_project_as_here(text, project_names)[1]) if len(text) <= LONGEST_GRANT else None
    if parts is None:
        return None
    permission, abilities, rest = parts
    rest = f"{permission['before'] or ''} {permission['how'] or ''} {rest}"
    expires_at, rest = cut_expiry(rest, now)
    found: dict[re.Pattern[str], re.Match[str] | None] = {}
    for term in (NO_ASKING, ASK_FIRST, EVERYWHERE, HERE, USES):
        found[term], rest = term.search(rest), term.sub(" ", rest)
    unread = " ".join(rest.split()).strip(" ,.;:!-—") if re.search(r"\w", _without_filler(rest)) else ""
    if unread and not OUR_WORDS.search(" ".join(abilities.values())):
        return None
    if permission.re is ORDER and (unread or not found[NO_ASKING] or not _is_standing(text, abilities)):
        return None
    in_advance = found[NO_ASKING] or permission["pre"] or permission["no_need"]
    unasked = in_advance and not found[ASK_FIRST] and not unread
    return GrantWords(
        text=text,
        capabilities=tuple(abilities),
        mode=Mode.PRE_AUTHORIZED if unasked else Mode.PER_ACTION,
        expires_at=expires_at,
        shape_types=_read_shape_types(abilities),
        max_uses=_read_uses(found[USES]),
        unread=unread,
    )


def recognise_revocation(message: str, project_names: Sequence[str] = ()) -> tuple[Capability, ...] | None:
    """The capabilities that a message takes back; empty if it names none, and None if it is no revocation."""
    if len(message) > LONGEST_GRANT:
        return None
    text = " ".join(HERE.sub("", EVERYWHERE.sub("", with_project_as_here(message, project_names)[1])).split())
    text = text.lstrip(", ").replace(" .", ".")
    if UNDECIDED.search(text):
        return None
    named = tuple(capability for capability, mention in MENTIONS.items() if mention.search(text))
    if found := REVOKE.fullmatch(text):
        return named or (None if found["kind"] or found["what"] else ())
    if found := NO_LONGER.match(text):
        what = ANY_LONGER.sub("", found["what"])
        ways = ((capability, way.match(what)) for capability, way in ABILITIES.items())
        if abilities := [key for key, way in ways if way and (OUR_WORDS.search(way[0]) or way[0] == what.rstrip(".!"))]:
            return tuple(dict.fromkeys([*abilities, *named]))
    if found := FORBIDS.fullmatch(text):
        what = {"drafting": "draft", "revising": "revise"}.get(found["what"].lower(), found["what"])
        return tuple(capability for capability, way in ABILITIES.items() if way.fullmatch(what)) or None
    return None


def _split(text: str) -> tuple[re.Match[str], dict[Capability, str], str] | None:
    if not (permission := PERMISSION.match(text) or ORDER.match(text)):
        return None
    abilities: dict[Capability, str] = {}
    start = end = permission.end()
    while ability := next(((key, found) for key, way in ABILITIES.items() if (found := way.match(text, start))), None):
        abilities[ability[0]], end = ability[1][0], ability[1].end()
        if not (joiner := AND.match(text, end)):
            break
        start = joiner.end()
    if not abilities or TAKEN_BACK.search(text[end:]):
        return None
    return permission, abilities, text[end:]


def _is_standing(order: str, abilities: dict[Capability, str]) -> bool:
    words = " ".join(abilities.values()).casefold()
    return bool(STANDING.search(order)) or (words.endswith("s") and "the" not in words.split())


def _read_shape_types(abilities: dict[Capability, str]) -> dict[Capability, str]:
    """In "draft and render FAQs", the last verb's object is also the first's."""
    own = {
        capability: next((key for key, name in SHAPE_TYPES.items() if _pattern(name).search(words)), "")
        for capability, words in abilities.items()
    }
    shared = list(own.values())[-1]
    return {each: "" if each == Capability.DERIVE_MANIFESTATION else own[each] or shared for each in own}


def _without_filler(text: str) -> str:
    return re.sub(r"\balways\b", " ", FILLER.sub(" ", text), flags=re.I)


def _read_uses(found: re.Match[str] | None) -> int | None:
    if found is None:
        return None
    return read_count(found[1]) if found[1] else {"once": 1, "twice": 2}[found[2].lower()]
