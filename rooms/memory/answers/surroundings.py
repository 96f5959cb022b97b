"""What a file's structure adds to a note: the decision that it leads up to, or the rest of its list."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from rooms.memory.answers import registers
from rooms.memory.answers.candidates import Candidate
from rooms.memory.answers.expectations import gives_a_reason
from rooms.memory.answers.findings import MOST_LISTED
from rooms.memory.answers.inquiries import Inquiry
from rooms.memory.answers.passages import Passage
from rooms.memory.models import AssertionVersion
from rooms.memory.readings.models import Entry
from rooms.memory.readings.vocabulary import Basis, Kind
from rooms.memory.selectors import standing_versions

FILES_HEEDED = 4
FEWEST_ITEMS = 3
# A note of another day that has this much less of the question's words gives the reason for something else.
ANOTHER_MATTER = 0.3


def with_their_decisions(inquiry: Inquiry, ranked: Sequence[Candidate], rarity: Mapping[str, float]) -> list[Candidate]:
    """In a decision record the context has the question's words, and the decision has the answer.

    So the decision is judged by all that was found in its file.
    """
    files = list(filter(None, dict.fromkeys(each.passage.file for each in ranked)))[:FILES_HEEDED]
    rows = registers.standing(inquiry.engagement, Kind.DECISION, position=inquiry.position)
    rows = rows.filter(version__assertion__source__in=files, basis=Basis.STRUCTURE).exclude(subject="")
    decided: dict[object, list[Entry]] = {}
    for entry in filter(_is_what_its_file_is_about, rows[:MOST_LISTED]):
        decided.setdefault(entry.version.assertion.source_id, []).append(entry)
    pooled = list(ranked)
    for file, entries in decided.items():
        found = [each for each in ranked if each.passage.file == file]
        headings = {name for entry in entries for name in entry.version.heading[1:2]}
        peers = [each for each in found if not headings.isdisjoint(each.passage.version.heading)]
        first = Passage(entries[0].version, entries[:1])
        if not peers and (about := inquiry.anchors.sentences_about(first)):
            peers = [Candidate(first, found[0].hit, about, first.stretch(rarity), found[0].relevance)]
            pooled += peers
        _pool(peers, found, rarity)
    return sorted(pooled, key=lambda each: (-each.relevance, not each.settles))


def with_their_reasons(ranked: Sequence[Candidate]) -> list[Candidate]:
    """Why something was done is told where it is told that it was done, often without naming it again."""
    if not ranked or (best := ranked[0]).passage.file is None:
        return list(ranked)
    kept = [best]
    for each in ranked[1:]:
        is_beside = (each.passage.file, each.passage.said_on) == (best.passage.file, best.passage.said_on)
        if is_beside and any(map(gives_a_reason, each.passage.sentences)):
            each.relevance = (each.relevance + best.relevance) / 2
            coverage = max(each.hit.ranked.coverage, best.hit.ranked.coverage)
            each.hit = replace(each.hit, ranked=replace(each.hit.ranked, coverage=coverage))
        if is_beside or each.hit.ranked.coverage > best.hit.ranked.coverage - ANOTHER_MATTER:
            kept.append(each)
    return sorted(kept, key=lambda each: -each.relevance)


def list_among(inquiry: Inquiry, ranked: Sequence[Candidate]) -> list[Passage]:
    """The whole of a list in the best note's file, if several of its items were found."""
    file = ranked[0].passage.file
    items = [each.passage.version for each in ranked if each.passage.file == file and _is_item(each.passage.version)]
    if file is None or len(items) < FEWEST_ITEMS:
        return []
    place = items[0].assertion.place
    notes = standing_versions(inquiry.engagement, as_of=inquiry.position).filter(
        assertion__source=file, assertion__place__range=(place - MOST_LISTED // 2, place + MOST_LISTED // 2)
    )
    runs: list[list[AssertionVersion]] = [[]]
    for note in notes.select_related("reading").order_by("assertion__place"):
        if _is_item(note) and note.heading == items[0].heading:
            runs[-1].append(note)
        else:
            runs.append([])
    run = max(runs, key=lambda run: sum(item in run for item in items))
    return registers.passages_of(run) if sum(item in run for item in items) >= FEWEST_ITEMS else []


def _pool(peers: Sequence[Candidate], found: Sequence[Candidate], rarity: Mapping[str, float]) -> None:
    """The notes under the decision's heading rise together, and keep their order."""
    held = set().union(*(each.passage.terms for each in [*peers, *found]))
    coverage = sum(worth for term, worth in rarity.items() if term in held) / (sum(rarity.values()) or 1)
    weakest, cosine = max(each.hit.ranked.weakest for each in found), max(each.hit.ranked.cosine for each in found)
    lift = found[0].relevance - peers[0].relevance if peers else 0
    for each in peers:
        each.hit = replace(each.hit, ranked=replace(each.hit.ranked, coverage=coverage, weakest=weakest, cosine=cosine))
        each.relevance, each.settles = each.relevance + lift, True


def _is_what_its_file_is_about(entry: Entry) -> bool:
    heading = entry.version.heading
    return len(heading) > 1 and entry.subject in heading[0]


def _is_item(version: AssertionVersion) -> bool:
    """Minutes may be bullets from top to bottom. A list is numbered, or has words that lead into it."""
    return version.layout.get("form") == "item" and bool(version.layout.get("ordered") or version.layout.get("lead_in"))
