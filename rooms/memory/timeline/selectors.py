"""A subject's timeline. The caller has already been given `Access` to the engagement."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from loomworks.engagements.models import Engagement
from loomworks.inference import local
from loomworks.language.amounts import find_amounts
from loomworks.language.identifiers import find_identifiers
from loomworks.language.sentences import sentence_spans
from loomworks.language.words import content_terms, without_links
from loomworks.text import clean_line
from rooms.memory.models import AssertionVersion
from rooms.memory.readings.models import Entry
from rooms.memory.readings.reader.notes import Day
from rooms.memory.readings.selectors import entries_by_version
from rooms.memory.readings.vocabulary import Kind, Outcome
from rooms.memory.search.cache import current_index
from rooms.memory.search.index import NONE
from rooms.memory.search.loading import load_versions
from rooms.memory.timeline.subjects import Span, Subject, passages_about, read_subject

SUBJECT_LIMIT = 200
MOST_NOTES = 2_000
NOTES_FOLLOWED = 2  # How far below the note that names it "the PEP" is looked for.
MOST_NEW_WORDS = 5  # In a line that is folded.
_TALK = re.compile(r"\b(?:(?:continued (?:to )?)?discuss\w*|reviewed|talked|revisited|checked in)\b", re.I)
_PAST = re.compile(r"\b[a-z]{2,}[a-df-z]ed\b|\bagreed\b")


@dataclass(frozen=True)
class Moment:
    """What one note says of the subject. A `routine` one says only that it came up again."""

    version: AssertionVersion
    start: int
    end: int
    entries: Sequence[Entry]
    routine: bool = False

    @property
    def text(self) -> str:
        return self.version.content[self.start : self.end]

    @property
    def day(self) -> Day | None:
        return Day.parse(self.version.said_on) if self.version.said_on else None

    @property
    def decisions(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind == Kind.DECISION]

    @property
    def outcome(self) -> str:
        return (self.decisions[-1].outcome or Outcome.AGREED) if self.decisions else ""


@dataclass(frozen=True)
class Timeline:
    """Oldest first, with notes of an unknown day before the rest. Not `complete` past `MOST_NOTES`."""

    subject: str
    known_as: str  # The identifier whose title the subject is, and whose mentions are here too.
    moments: list[Moment]
    complete: bool

    @property
    def latest_decision(self) -> Moment | None:
        return next((moment for moment in reversed(self.moments) if moment.decisions), None)

    @property
    def runs(self) -> list[list[Moment]]:
        """Routine moments that follow each other are one run. Any other stands alone."""
        runs: list[list[Moment]] = []
        for moment in self.moments:
            if not (moment.routine and runs and runs[-1][-1].routine):
                runs.append([])
            runs[-1].append(moment)
        return runs


def timeline_of(*, engagement: Engagement, subject: str) -> Timeline:
    """From the saved notes, internal ones too. Each version has its reading loaded."""
    about = read_subject(clean_line(subject, name="The subject", limit=SUBJECT_LIMIT))
    moments, complete = _moments(engagement, about)
    titled = Counter(key for moment in moments for key in about.titled_in(moment.text)).most_common(1)
    known_as = titled[0][0] if titled and 2 * titled[0][1] >= len(moments) else ""
    if known_as:
        numbered, all_numbered = _moments(engagement, read_subject(known_as))
        covered = {moment.version.id for moment in numbered}
        moments = numbered + [moment for moment in moments if moment.version.id not in covered]
        complete &= all_numbered
    moments = list(_without_echoes(sorted(moments, key=_order)))
    return Timeline(about.text, known_as, list(_marked_routine(moments)), complete)


def _moments(engagement: Engagement, about: Subject) -> tuple[list[Moment], bool]:
    naming, following, complete = _candidates(engagement, about)
    versions = load_versions(engagement.id, list({*naming, *following.values()}))
    spans: dict[Hashable, list[Span]] = {}
    for first in naming:
        key, heading, carried = first, None, False
        while (version := versions.get(key)) and (not carried or version.heading == heading):
            found = passages_about(about, version.content, heading=version.heading, carried=carried)
            if found.spans and (carried or key not in spans):
                spans[key] = found.spans
            if not found.carries_on or following.get(key) in spans:
                break
            key, heading, carried = following.get(key), version.heading, True
    entries = entries_by_version(versions[key].id for key in spans)
    moments = [
        Moment(version, start, end, [each for each in entries[version.id] if _concerns(each, about, start, end)])
        for key, found_spans in spans.items()
        for version in [versions[key]]
        for start, end in found_spans
        if not _is_boilerplate(version)
    ]
    return moments, complete


def _candidates(engagement: Engagement, about: Subject) -> tuple[list[Hashable], dict[Hashable, Hashable], bool]:
    """The notes that have its words, the note under each, and whether that is all of them."""
    with current_index(engagement.id, local.embedder()) as (index, head):
        view = index.view(head.position)
        holding = [{slot for term in any_of for slot in index.occurrences(term, view)[0]} for any_of in about.spellings]
        slots = sorted((set.union if about.identifiers else set.intersection)(*holding)) if holding else []
        above = kept = np.array(slots[-MOST_NOTES:], int)
        following: dict[Hashable, Hashable] = {}
        for _ in range(NOTES_FOLLOWED):
            below = view.neighbours[1][above]
            above, below = above[below != NONE], below[below != NONE]
            following |= {index.keys[upper]: index.keys[lower] for upper, lower in zip(above, below, strict=True)}
            above = below
        return [index.keys[slot] for slot in kept], following, len(slots) <= MOST_NOTES


def _is_boilerplate(version: AssertionVersion) -> bool:
    return hasattr(version, "reading") and bool(version.reading.boilerplate)


def _concerns(entry: Entry, about: Subject, start: int, end: int) -> bool:
    """In "discussed PEP 649 and accepted PEP 680", the outcome is not PEP 649's."""
    if entry.end <= start or entry.start >= end:
        return False
    if not about.has_rival_in(entry.subject):
        return True
    named = find_identifiers(text := without_links(entry.text, ""))
    return any(  # But "accepted PEPs 634 and 635" is one decision on both.
        about.is_named_in(f"{later.series} {later.serial}") and len(content_terms(text[first.end : later.start])) < 2
        for first in named[:1]
        for later in named[1:]
    )


def _order(moment: Moment) -> tuple[date, str, int, int, int]:
    note = moment.version.assertion
    return moment.day.first if moment.day else date.min, str(note.source), note.place, note.display_number, moment.start


def _without_echoes(moments: Sequence[Moment]) -> Iterator[Moment]:
    """Each item of a list repeats its lead-in, which was said once."""
    seen = set()
    for moment in moments:
        said = (moment.version.assertion.source_id, moment.version.said_on, moment.text)
        if said not in seen or moment.end > moment.version.layout.get("lead_in", 0):
            yield moment
        seen.add(said)


def _marked_routine(moments: Sequence[Moment]) -> Iterator[Moment]:
    """Talk, with little that earlier moments had not said. The first and the last always stand."""
    seen: set[str] = set()
    for at, moment in enumerate(moments):
        text = without_links(moment.text)
        words = set(content_terms(text))
        is_repeat = 0 < at < len(moments) - 1 and len(words - seen) <= MOST_NEW_WORDS
        yield replace(moment, routine=is_repeat and not moment.entries and _is_only_talk(text))
        seen |= words


def _is_only_talk(text: str) -> bool:
    """Another verb in the past may be an outcome that the reader missed, and a figure is news."""
    rest, talks = _TALK.subn("", text)
    return bool(talks) and not _PAST.search(rest) and len(sentence_spans(text)) == 1 and not find_amounts(text)
