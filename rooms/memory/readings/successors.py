"""Decision records that name what superseded them, or what they supersede."""

import re

from loomworks.engagements.models import Engagement
from rooms.memory.models import State
from rooms.memory.readings.models import Entry
from rooms.memory.readings.reader.likeness import gist
from rooms.memory.readings.vocabulary import Basis, Kind, Outcome

MOST_RECORDS = 5_000
NUMBER = re.compile(r"(?<![\d.-])(?:(?i:adr)[- ]?)?0*(\d{1,5})(?![\d/]|-\d)")


def find_successors(engagement: Engagement) -> list[Entry]:
    """The entries whose `own["ended_by"]` has changed. The record itself says so, so nobody need be asked."""
    decisions = Entry.objects.filter(engagement=engagement, kind=Kind.DECISION, version__status__state=State.COMMITTED)
    decisions = decisions.filter(basis=Basis.STRUCTURE).select_related("version__assertion__source")
    if not (naming := list(decisions.filter(own__has_any_keys=["replaces", "replaced_by", "ended_by"]))):
        return []
    records = {entry.id: entry for entry in [*decisions.exclude(outcome=Outcome.AGREED)[:MOST_RECORDS], *naming]}
    in_order = sorted(records.values(), key=lambda entry: entry.display_number, reverse=True)
    firsts, successors = {_file_name(entry): entry for entry in in_order}, {}
    for entry in naming:
        others = [other for other in firsts.values() if _file_name(other) != _file_name(entry)]
        if later := _named(entry.own.get("replaced_by", ""), others):
            successors[entry.id] = str(later.version.assertion_id)
        if entry.outcome == Outcome.ACCEPTED and (earlier := _named(entry.own.get("replaces", ""), others)):
            its_parts = (each for each in in_order if _file_name(each) == _file_name(earlier))
            successors |= {each.id: str(entry.version.assertion_id) for each in its_parts}
    changed = [entry for entry in records.values() if entry.own.get("ended_by") != successors.get(entry.id)]
    for entry in changed:
        entry.own.pop("ended_by", None)
        entry.own |= {"ended_by": successors[entry.id]} if entry.id in successors else {}
    return changed


def _named(words: str, records: list[Entry]) -> Entry | None:
    """By its number, or else by its title."""
    if not words:
        return None
    number = _number(words)
    numbered = [each for each in records if number and number == _number(_file_name(each))]
    titled = [each for each in numbered or records if each.subject and gist(each.subject) <= gist(words)]
    longest = [each for each in titled if len(gist(each.subject)) == max(len(gist(each.subject)) for each in titled)]
    found = numbered if len(numbered) == 1 else longest
    return found[0] if len(found) == 1 else None


def _file_name(entry: Entry) -> str:
    source = entry.version.assertion.source
    return source.name.rpartition("/")[2] if source else ""


def _number(words: str) -> str:
    return match[1] if (match := NUMBER.search(words)) else ""
