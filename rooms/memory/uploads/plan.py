"""What to do with each passage of an upload, given the notes that the file's earlier versions left."""

from collections.abc import Iterator
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Q

from rooms.memory.models import AssertionVersion, State
from rooms.memory.selectors import all_versions
from rooms.memory.uploads.matching.caution import internal_passages
from rooms.memory.uploads.matching.pairs import Pair, pair_passages
from rooms.memory.uploads.models import IN_THE_FILE, Change, Filing, Grounds, Origin, Upload, UploadPassage
from rooms.memory.uploads.readers.blocks import Passage
from rooms.memory.uploads.selectors import as_passage, filed_uploads, namesakes, stored_passages

LIVE = (State.HELD, State.COMMITTED)
FEWEST_TELLING_WORDS = 4  # "None" under an internal heading does not make every "None" internal.


@dataclass
class Step:
    place: int
    change: Change
    passage: Passage
    version: AssertionVersion | None  # The note's words as the file last had them.
    internal: bool = False  # For a new note. A revision keeps its note's mark.
    wanted: bool = False  # It is to be held although it was dismissed, or ended when its file was deleted.


def plan_steps(upload: Upload, passages: list[Passage]) -> list[Step]:
    """What remains to be stored. A retry makes the same comparison, and skips what it has done."""
    rows = UploadPassage.objects.filter(upload__source=upload.source_id)
    rows = rows.exclude(change__in=(Change.FACT, Change.UNDONE))
    rows = rows.select_related("version__text", "version__assertion", "version__status")
    before = rows.exclude(upload=upload).order_by("upload__number", "place")
    latest = {row.version.assertion_id: row for row in before.iterator()}.values()
    earlier = [row for row in latest if row.change in IN_THE_FILE or row.version.state in LIVE]
    old = [as_passage(row.version) for row in earlier]
    pairs = pair_passages(old, passages)
    internal = _internal(upload, passages, earlier, old, pairs)
    wanted, withdrawn = _is_wanted_again(upload), _withdrawn_while_gone(upload)

    steps, kept = [], set()
    for index, passage in enumerate(passages):
        step = Step(index + 1, Change.NEW, passage, None, internal=index in internal)
        if pair := pairs.get(index):
            version, was = earlier[pair.old].version, old[pair.old]
            # Internal words never go into a public note. They get a note of their own.
            if was.text == passage.text or version.assertion.internal or not step.internal:
                kept.add(pair.old)
                went_with_the_file = version.state == State.LAPSED or version.assertion_id in withdrawn
                step.version, step.wanted = version, went_with_the_file or (wanted and version.state == State.DISCARDED)
                same = (was.text, was.heading) == (passage.text, passage.heading)
                step.change = Change.UNCHANGED if same and not step.wanted else Change.CHANGED
        steps.append(step)

    done = list(rows.filter(upload=upload).values_list("place", "change", "version__assertion"))
    places, notes = {place for place, change, _ in done if change in IN_THE_FILE}, {note for _, _, note in done}
    gone = [
        Step(row.place, Change.REMOVED, old[index], row.version)
        for index, row in enumerate(earlier)
        if index not in kept and row.change in IN_THE_FILE and row.version.assertion_id not in notes
    ]
    # What has gone is taken back first, so that nobody confirms it while the rest is being held.
    return gone + [step for step in steps if step.place not in places]


def _is_wanted_again(upload: Upload) -> bool:
    """Whoever sends a file again, after everything that it brought was dismissed, wants it after all."""
    if upload.origin != Origin.SENT:
        return upload.origin == Origin.WANTED
    if upload.grounds == Grounds.PATH:  # A sync sent it, and nobody asked.
        return False
    last = filed_uploads().filter(source=upload.source_id, number__lt=upload.number).order_by("number").last()
    if last is None:
        return False
    rows = last.passages.filter(change__in=IN_THE_FILE)
    if last.checksum.body == upload.checksum.body and last.held:
        rows = rows.exclude(change=Change.UNCHANGED)
    return not rows.exclude(version__status__state=State.DISCARDED).exists()


def _withdrawn_while_gone(upload: Upload) -> set[UUID]:
    if upload.gone_position is None:
        return set()
    withdrawn = all_versions().filter(assertion__source=upload.source_id, status__state=State.RETRACTED)
    return set(withdrawn.filter(status__ended_position__gt=upload.gone_position).values_list("assertion", flat=True))


def _internal(
    upload: Upload, new: list[Passage], earlier: list[UploadPassage], old: list[Passage], pairs: dict[int, Pair]
) -> set[int]:
    """The passages that may carry what is internal in this file, in another of its name, or word for word in any."""
    marked = all_versions().filter(status__engagement=upload.engagement_id)
    marked = marked.filter(Q(assertion__internal=True) | Q(assertion__source__internal=True))
    if not marked.exists():
        return set()
    own = {index for index, row in enumerate(earlier) if row.version.assertion.internal}
    expected = {index for index in own if earlier[index].change in IN_THE_FILE}
    notes = {row.version.assertion_id for row in earlier} | set(
        upload.passages.exclude(change=Change.UNDONE).values_list("version__assertion", flat=True)
    )
    ended = marked.filter(assertion__source=upload.source_id, assertion__internal=True)
    old = old + [as_passage(version) for version in ended.iterator() if version.assertion_id not in notes]
    found = internal_passages(old, new, pairs, own | set(range(len(earlier), len(old))), expected=expected)

    elsewhere = marked.exclude(assertion__source=upload.source_id)
    texts = set(elsewhere.values_list("text__body", flat=True).iterator())
    copied = {index for index, each in enumerate(new) if each.text in texts and _is_telling(each.text)}
    left_behind = elsewhere.filter(id__in=upload.passages.filter(change=Change.UNDONE).values("version"))
    texts = set(left_behind.values_list("text__body", flat=True))
    copied.update(index for index, each in enumerate(new) if each.text in texts)
    echoes = set(_from_namesakes(upload, new, set(elsewhere.values_list("assertion__source", flat=True).distinct())))
    # An edit of one of this file's own notes keeps that note's mark, which a person may have removed.
    return found | copied | (echoes - pairs.keys())


def _from_namesakes(upload: Upload, new: list[Passage], with_internal: set[UUID]) -> Iterator[int]:
    for other in namesakes(upload):
        if other.source_id not in with_internal:
            continue
        is_rival = upload.filing == Filing.SEPARATE and upload.compared_with is not None
        is_rival = is_rival and getattr(upload.compared_with, "source_id", None) == other.source_id
        if other.source.internal:
            yield from range(len(new) if is_rival else 0)
            continue
        marked = all_versions().filter(assertion__source=other.source_id, assertion__internal=True)
        texts, old = set(marked.values_list("text__body", flat=True)), stored_passages(other)
        internal = {index for index, passage in enumerate(old) if passage.text in texts}
        # Kept apart only because it differs so much, it may still be that file, rewritten.
        expected = internal if is_rival and upload.grounds == Grounds.CONTENT else set()
        yield from internal_passages(old, new, pair_passages(old, new), internal, expected=expected)


def _is_telling(text: str) -> bool:
    return len(text.split()) >= FEWEST_TELLING_WORDS or any(map(str.isdigit, text))
