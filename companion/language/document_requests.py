"""What a request for a document says it should cover: a subject and a period."""

from dataclasses import dataclass
from datetime import date

from companion.language.phrasing import pattern, request_in, unquoted
from loomworks.language.dates import long_date
from loomworks.language.identifiers import find_identifiers
from loomworks.language.periods import Period, days_asked_about, find_periods

LEADS_IN = pattern(
    r"(?:\b(?:for|in|of|on|over|from|since|after|during|covering|between|and|to|up|until|till|through|before|the|last|this"
    r"|end|start|beginning|period) |[-–]\s*)*$"
)
ENDS_A_PHRASE = pattern(r"$|'s\b|\s*[,.;–-]| (?:for|on|about|and|to|until|till|through|with|only|so far)\b")
SUBJECT = pattern(
    r"\b(?P<link>on|about|regarding|concerning|covering|of|for) (?P<subject>[\"“].+?[\"”]|.+?)"
    r"(?=$|[,;]|\. | (?:for|aimed at|so that|so i|using|based on|to (?:send|give|share|show))\b"
    r"| from (?:the|our|what|my)\b)"
)
# "A report on the project" is about all of it, and "a draft of the FAQ" has yet to say.
NO_SUBJECT = pattern(
    r"(?:(?:the|this|our|my|all|whole|saved|latest|current) )*"
    r"(?:project|notes|record|snapshot|everything|it|this|that|things|progress|decisions|events|what\b.*|where\b.*|M\d+)"
)
DECISIONS_ON = pattern(r"^(?:(?:all|the|our) )*(?:decisions|everything|notes|what we (?:know|decided)) (?:on|about) ")


@dataclass(frozen=True)
class Scope:
    about: str = ""
    since: date | None = None
    until: date | None = None

    def __str__(self) -> str:
        """In words that `scope_of` reads back."""
        since, until = (day and long_date(day) for day in (self.since, self.until))
        period = f" from {since} to {until}" if since and until else f" since {since}" if since else ""
        return (f" about “{self.about}”" if self.about else "") + (period or (f" until {until}" if until else ""))


def scope_of(message: str, *, kind: str, named_at: tuple[int, int], today: date) -> Scope:
    """`named_at` is where the message names the kind of document, which is no part of its subject."""
    before, after = message[: named_at[0]], message[named_at[1] :].lstrip('"”')
    after = pattern(r"^\w+").sub("", after) if named_at[1] else after
    after = request_in(f"x {after}")[1:]
    # An agenda's day is the meeting's, and "for Friday" is when a document is wanted.
    periods = [each for each in find_periods(after, today=today) if ENDS_A_PHRASE.match(after, each.end)]
    words = before
    if periods:
        lead_in = LEADS_IN.search(after[: periods[0].start])
        start, end = lead_in.start() if lead_in else periods[0].start, periods[-1].end
        words = before if _is_a_deadline(periods, after[start:end], today) else after[start:end]
        after = pattern(r"\bby $").sub("", after[:start]) + after[end:]
    days = None if kind == "agenda" else days_asked_about(words, today=today)
    if days is None or days[0] > today:
        return Scope(_subject(after, kind))
    is_open = bool(pattern(r"\b(?:since|after)\b").search(words)) and days[1] == today
    return Scope(_subject(after, kind), None if days[0] == date.min else days[0], None if is_open else days[1])


def _is_a_deadline(periods: list[Period], words: str, today: date) -> bool:
    first = periods[0]
    is_a_near_day = first.relative and first.first == first.last and first.relation not in ("since", "after", "from")
    return len(periods) == 1 and (first.relation == "by" or first.first > today or is_a_near_day or "next" in words)


def _subject(words: str, kind: str) -> str:
    for found in SUBJECT.finditer(" ".join(words.split())):
        subject = DECISIONS_ON.sub("", unquoted(found["subject"]))
        # "For the board" names a reader.
        if found["link"].lower() == "for" and not find_identifiers(subject) and kind != "timeline":
            continue
        if not NO_SUBJECT.fullmatch(subject):
            return subject if subject != found["subject"] else pattern(r"^(?:the|our) ").sub("", subject)
    return ""
