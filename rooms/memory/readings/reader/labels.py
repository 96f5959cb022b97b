"""The names that records give to their parts, in a heading, a lead-in, a column or before a colon."""

import re
from functools import lru_cache

from rooms.memory.readings.vocabulary import Kind

NUMBERING = re.compile(
    r"^(?:(?:item|minute|adr)[- ]?)?\(?(?:[A-Z]{0,4}\d{1,4}(?:[./:-]\d{1,4}){0,3}[a-z]?[.):]?|[a-z][.)]|[ivx]{1,5}[.)])"
    r"\s+(?:[-–—:]\s+)?(?=[^\W\d])",
    re.I,
)
_QUALIFIERS = (
    r"(?:(?:the|key|main|major|top|open|new|old|other|next|meeting|general|outstanding|previous|agreed|final|pending"
    r"|known|current|completed|closed|ongoing|board|committee|summary of|list of|review(?: of)?|status of"
    r"|any other) ){0,3}"
)
_ENDING = (
    r"(?: (?:items?|points?|log|list|register|tracker|summary|review|made|taken|reached|agreed|arising|raised|passed"
    r"|required|identified|carried (?:over|forward)|(?:from|for|of) (?:the )?(?:last|this|next|previous"
    r"|today)[\w'’ ]{0,12})){0,2}"
)
_NAMES = {
    Kind.DECISION: r"decisions?(?: outcome)?|resolutions?|resolved|agreed|decided|agreements|chosen (?:option|solution)"
    r"|beschl[uü]sse?|entscheidung(?:en)?|décisions?|acuerdos?|decisi[oó]n(?:es)?|besluit(?:en)?",
    Kind.ACTION: r"actions?|to[- ]?dos?|tasks?|follow[- ]?ups?|next steps?|ais"
    r"|aufgaben|ma(?:ß|ss)nahmen|tareas|acciones|actiepunten|à faire",
    Kind.RISK: r"risks?|blockers?|concerns?|risiken|risques?|riesgos?",
    Kind.QUESTION: r"(?:unresolved |unanswered )?questions?|open issues|unresolved issues|unknowns|parking lot"
    r"|offene fragen",
}
_KINDS = {kind: re.compile(rf"{_QUALIFIERS}(?:{names}){_ENDING}", re.I) for kind, names in _NAMES.items()}
# Parts that weigh a matter, where "we will" describes an option and settles nothing.
WEIGHING = re.compile(
    r"(?:(?:positive|negative|considered|other|rejected|decision) )?(?:context|background|problem(?: statement)?"
    r"|consequences|options?(?: \w{1,2})?|alternatives?|drivers|pros|cons(?: of the options)?|motivation|rationale"
    r"|implications|assumptions|discussion of options)(?: considered)?",
    re.I,
)
AGENDA = re.compile(r"(?:(?:proposed|draft|next|meeting|future|today['’]s) )?agenda(?: items?)?", re.I)
_SUMMARY = re.compile(
    rf"(?:executive |brief )?{_QUALIFIERS}(?:summary|overview|highlights|takeaways|outcomes|conclusions|recap|points"
    r"|tl;? ?dr|in brief|at a glance)",
    re.I,
)
_PLAIN = re.compile(
    rf"(?:to (?:receive|consider|note) )?{_QUALIFIERS}"
    rf"(?:notes?|minutes|discussions?|summary|updates?|announcements?|business|aob|matters|attendees"
    rf"|attendance|present|absent|participants|apologies|topics|links|references|recordings?|status|date|proposals?"
    rf"|(?:chair(?:man|woman)?|clerk|secretary|president)['’]?s report|(?:further )?information"
    rf"|items for (?:the )?next (?:agenda|meeting)|overview|introduction|issues|mitigations?|motions?|outcomes?"
    rf"|owners?|deadlines?|reports?|details|explanation){_ENDING}",
    re.I,
)


def bare(label: str) -> str:
    """Without its number, brackets and marks."""
    return NUMBERING.sub("", label.strip(" *_#:.-–—"), count=1).strip(" *_:.")


def _parts(label: str) -> list[str]:
    plain = re.sub(r" ?\([^()]{0,60}\)", "", bare(label))
    return re.split(r",? and | ?[&/,] ?", plain) if len(plain) < 70 else [""]


@lru_cache(maxsize=4_000)
def kinds_named(label: str) -> tuple[str, ...]:
    """The kinds of entry that a label such as "4. Decisions and actions" announces."""
    if not is_label(label):
        return ()
    return tuple(dict.fromkeys(k for part in _parts(label) for k, names in _KINDS.items() if names.fullmatch(part)))


@lru_cache(maxsize=4_000)
def is_label(label: str) -> bool:
    """Whether it names a part of any record, and so says nothing of what that part is about."""
    patterns = (*_KINDS.values(), WEIGHING, AGENDA, _PLAIN)
    return all(any(pattern.fullmatch(part) for pattern in patterns) for part in _parts(label))


@lru_cache(maxsize=4_000)
def weighs(label: str) -> bool:
    return any(WEIGHING.fullmatch(part) for part in _parts(label))


def summarises(label: str) -> bool:
    return any(_SUMMARY.fullmatch(part) for part in _parts(label))
