"""The headings that most projects share. They name the few assorted facts that have no key phrase in common."""

import re

from loomworks.language.amounts import find_amounts
from loomworks.language.dates import ENGLISH_MONTH
from loomworks.language.units import MONEY
from rooms.manifestation.organising.material import Group, Note

GENERAL = "General"
_WORDS = {
    "Risks": r"risks?|delay\w*|blocked|blockers?|problems?|hazards?|overdue|outage|concerns?|worr\w+",
    "Rules": r"must|shall|should|(?-i:may)|allow\w*|licen[cs]es?|permits?|polic(?:y|ies)|complian\w+|legal|contracts?",
    "Money": r"budgets?|costs?|prices?|fees?|invoices?|pay\w*|paid|fund\w*|revenue|sponsors?|euros?|dollars?|free|\d+k",
    "People": r"leads|manages|approves|owns|responsible|volunteers?|staff|teams?|hired?|contact|roles?|reports to",
    "Schedule": r"deadlines?|due|schedul\w+|launch\w*|milestones?|next (?:week|month|year)"
    rf"|(?-i:{ENGLISH_MONTH}|[A-Z]\w+day)",
    "Places and travel": r"venue|parking|address|located|station|bus|train|flights?|hotel|office|room|entrance|floor",
    "Suppliers and equipment": r"suppliers?|vendors?|deliver\w+|equipment|order(?:ed|s)?|stock|serial|machines?",
    "Technology": r"servers?|databases?|api|software|apps?|website|deploy\w*|backups?|hosting|code|bugs?",
    "Publicity": r"marketing|posters?|press|campaigns?|advert\w*|brand\w*|logo|social media|newsletters?",
}
# In order of precedence, for a note that speaks equally of two.
THEMES = {name: re.compile(rf"\b(?:{words})(?!\w)", re.I) for name, words in _WORDS.items()}


def by_theme(notes: list[Note], parents: tuple[str, ...]) -> list[Group]:
    """A theme needs two notes; whatever is left over is general, and comes first."""
    found: dict[str, list[Note]] = {name: [] for name in (GENERAL, *reversed(THEMES))}
    for note in notes:
        found[theme_of(note)].append(note)
    for name in THEMES:
        if len(found[name]) == 1:
            found[GENERAL] += found.pop(name)
    return [
        Group(name, sorted(own, key=lambda note: note.number), _why(name), parents)
        for name, own in found.items()
        if own
    ]


def theme_of(note: Note) -> str:
    text = note.undated
    hits = {name: len(theme.findall(text)) for name, theme in THEMES.items()}
    hits["Money"] += sum(amount.dimension == MONEY for amount in find_amounts(text))
    return max(hits, key=hits.__getitem__) if any(hits.values()) else GENERAL


def _why(name: str) -> str:
    return (
        "Facts that share no topic with the others." if name == GENERAL else f"Their wording is about {name.lower()}."
    )
