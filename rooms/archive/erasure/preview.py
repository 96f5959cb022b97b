"""What an erasure would remove and what it would leave, from the same finders that it uses. It changes nothing."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from uuid import UUID

from django.urls import reverse

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.record.access import Right, access_engagement, engagements_of
from loomworks.record.erasure import Copy, Erasure, Match, Sought, chunks
from loomworks.record.models import Text
from loomworks.record.visibility import unrestricted, viewing_as
from loomworks.text import counted
from rooms.archive.erasure.steps import find_copies
from rooms.archive.erasure.survey import Choices, OtherNote, Survey, Target, moved_copies, phrase_for, survey
from rooms.memory.models import Assertion, AssertionVersion
from rooms.memory.uploads.erase import uploads_holding
from rooms.memory.uploads.models import Upload
from rooms.rendering.erase import renders_carrying
from rooms.rendering.models import Render
from rooms.shaping.models import Citation, Shape

MOST_LISTED = 200
LONGEST_EXCERPT = 240
# Up to this many notes, an erasure is finished when its request returns.
NOTES_AT_ONCE = 1_000


@dataclass(frozen=True)
class Item:
    place: str
    words: str = ""
    id: UUID | None = None  # For `also` and `keep`.
    ticked: bool = False
    url: str = ""


@dataclass
class Preview:
    confirmation: str
    notes: int
    in_background: bool
    keys: list[str] = field(default_factory=list)
    goes: list[Item] = field(default_factory=list)
    optional: list[Item] = field(default_factory=list)
    stays: list[Item] = field(default_factory=list)
    key_count: int = 0
    goes_count: int = 0
    optional_count: int = 0


def is_large(found: Survey, target: Target) -> bool:
    return not isinstance(target, Assertion) and found.notes > NOTES_AT_ONCE


def preview_erasure(*, engagement: Engagement, actor: ActorRef, target: Target, choices: Choices) -> Preview:
    access_engagement(actor=actor, engagement_id=engagement.id, right=Right.MANAGE)
    with viewing_as(actor):
        found = survey(engagement, target, choices)
        preview = Preview(phrase_for(target), found.notes, is_large(found, target), stays=list(_stays(target, actor)))
    if found.sought.everything:
        preview.goes, preview.goes_count = (whole := _whole_project(engagement)), len(whole)
        return preview
    sought = replace(found.sought, offering=True)
    with unrestricted():
        copies = [copy for copy in find_copies(sought) if copy.owner_id in (None, actor.id)]
    certain = [Item(copy.place, copy.words) for copy in copies if copy.place and copy.match == Match.CERTAIN]
    goes = [
        *(Item(f"Note #{note.number}, whole", note.words) for note in found.only_secret),
        *_files_and_documents(sought, [copy for copy in copies if sought.goes(copy)]),
        *certain,
    ]
    optional = [
        *(_offered(note, sought) for note in found.repeating),
        *(Item(c.place, c.words, c.id, sought.goes(c)) for c in copies if c.place and c.match != Match.CERTAIN),
    ]
    goes, optional = list(dict.fromkeys(goes)), sorted(optional, key=lambda item: not item.ticked)
    preview.keys, preview.key_count = found.keys[:MOST_LISTED], len(found.keys)
    preview.goes, preview.goes_count = goes[:MOST_LISTED], len(goes)
    preview.optional, preview.optional_count = optional[:MOST_LISTED], len(optional)
    return preview


def _offered(note: OtherNote, sought: Sought) -> Item:
    return Item(f"Note #{note.number}, whole", note.words[:LONGEST_EXCERPT], note.id, note.id in sought.assertion_ids)


def _files_and_documents(sought: Sought, going: list[Copy]) -> Iterator[Item]:
    erasure = Erasure(sought.engagement, assertion_ids=sought.assertion_ids, source_id=sought.source_id)
    for model, row_id in (copy.row for copy in going):
        erasure.changed[model].add(row_id)
    erasure.reworded_ids |= erasure.changed[Assertion]
    for chunk in chunks(erasure.changed[Text]):
        erasure.reworded_ids.update(AssertionVersion.objects.filter(text__in=chunk).values_list("assertion", flat=True))
    for upload in uploads_holding(erasure):
        if upload.original:
            yield Item("An original file", f"{upload.name}, version {upload.number}")
    blocks: set[tuple[int, UUID]] = set()
    for chunk in chunks(sought.assertion_ids):
        blocks.update(Citation.objects.filter(assertion__in=chunk).values_list("shape__number", "block"))
    for number, count in sorted(Counter(number for number, _ in blocks).items()):
        yield Item(f"Draft D{number}", f"{counted(count, 'block')} resting on what is erased")
    for render in renders_carrying(erasure):
        yield Item(f"Artifact {render.label}", f"The files of “{render.title}”")


def _whole_project(engagement: Engagement) -> list[Item]:
    return [
        Item(place, f"{count:,}")
        for place, model in {"Original files": Upload, "Drafts": Shape, "Artifacts": Render}.items()
        if (count := model._default_manager.filter(engagement=engagement).count())
    ]


def _stays(target: Target, actor: ActorRef) -> Iterator[Item]:
    if isinstance(target, Assertion):
        managed = engagements_of(actor.responsible, right=Right.MANAGE)
        with unrestricted():
            moved = moved_copies(target)
        for note in moved:
            if note.private_to_id not in (None, actor.id):
                continue
            if managed.contains(note.engagement):
                url = reverse("archive:erase_note", args=[note.engagement_id, note.id])
                yield Item("The other end of a move", f"{note} in {note.engagement.name}", url=url)
            else:
                yield Item("The other end of a move", "A place that is out of your reach. Ask whoever moved it.")
        if target.heading:
            yield Item("Its heading, above any other note", " › ".join(target.heading))
    yield Item("The record", "Who erased it, when and why.")
    yield Item("Anything outside this project", "Other projects, backups, archives and files already downloaded.")
