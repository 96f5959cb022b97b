"""Notes as they first came, with their neighbours, for a source that has no original to show."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from rooms.memory.models import AssertionVersion, How, Source
from rooms.memory.uploads.models import Change, UploadPassage


@dataclass(frozen=True)
class Passage:
    note_ids: list[UUID]
    place: int
    heading: list[str]
    text: str
    form: str


def passages_around(source: Source, versions: Sequence[AssertionVersion]) -> list[Passage]:
    """As the source had them, whatever people have edited or decided since. Each comes with its neighbours."""
    places = {version.assertion.place + step for version in versions for step in (-1, 0, 1)}
    found = AssertionVersion.objects.filter(assertion__source=source, assertion__place__in=places)
    originals = {
        version.assertion_id: version  # A newer upload of the file replaces what an older one said.
        for version in found.select_related("text", "assertion", "status").order_by("assertion__place", "position")
        if version.number == 1 or version.how == How.UPLOADED
    }
    facts = UploadPassage.objects.filter(change=Change.FACT, version__in=list(originals.values()))
    drawn: dict[UUID, list[UUID]] = defaultdict(list)
    for fact, passage in facts.values_list("version__assertion_id", "drawn_from__assertion_id"):
        del originals[fact]  # A model's shorter fact is not the source's words: it points to the passage that is.
        drawn[passage].append(fact)
    passages, lead_in = [], ""
    for version in originals.values():
        note, cut = version.assertion, version.layout.get("lead_in", 0)
        if cut and version.content[:cut] != lead_in:  # Every item repeats its list's lead-in; the source has it once.
            lead_in = version.content[:cut]
            passages.append(Passage([], note.place, version.heading, lead_in.strip(), "lead-in"))
        form = version.layout.get("form", "paragraph")
        passages.append(
            Passage([note.id, *drawn[note.id]], note.place, version.heading, version.content[cut:].strip(), form)
        )
    return passages
