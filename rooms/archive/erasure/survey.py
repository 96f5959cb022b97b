"""Works out what an erasure is after. It reads only the notes that the Operator may see."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from loomworks.engagements.models import Engagement
from loomworks.errors import Invalid
from loomworks.record.erasure import Sought, chunks
from loomworks.record.models import ERASED_MARK, Event
from loomworks.record.phrases import Phrases, Secrets, is_sentence, keys_in, without
from loomworks.text import clean_line
from rooms.memory.events import MOVED
from rooms.memory.models import Assertion, AssertionVersion, How, Source
from rooms.memory.uploads.erase import left_elsewhere
from rooms.memory.uploads.models import Upload
from rooms.memory.uploads.selectors import facts_drawn_from

MOST_SECRETS = 200
SHORTEST_SECRET = 3
LONGEST_SECRET = 2_000
Target = Assertion | Source | Engagement


@dataclass(frozen=True)
class Choices:
    """What the Operator says beyond the target. `also` and `keep` are ids from the preview."""

    secrets: Sequence[str] = ()
    keys: bool = True
    also: Sequence[UUID] = ()
    keep: Sequence[UUID] = ()


@dataclass(frozen=True)
class OtherNote:
    id: UUID
    number: int
    words: str


@dataclass
class Survey:
    sought: Sought
    notes: int = 0  # The target's own.
    keys: list[str] = field(default_factory=list)
    repeating: list[OtherNote] = field(default_factory=list)  # Each is somebody's own, so it goes only if ticked.
    only_secret: list[OtherNote] = field(default_factory=list)  # Nothing would be left of them, so they go.


def phrase_for(target: Target) -> str:
    """What an Operator types to confirm an erasure."""
    if isinstance(target, Assertion):
        return f"erase #{target.display_number}"
    if isinstance(target, Source):
        return f"erase {' '.join(target.name.split())}"
    if target.is_personal:
        raise Invalid("Your space cannot be erased whole. Erase its notes or files one by one.")
    return f"erase {target.address}"


def survey(engagement: Engagement, target: Target, choices: Choices) -> Survey:
    named = _checked(choices.secrets)
    if isinstance(target, Engagement):
        sought = Sought(engagement, everything=True, secrets=named, context=(target.name,))
        return Survey(sought, Assertion.objects.filter(engagement=engagement).count())
    is_file = isinstance(target, Source)
    own = set(Assertion.objects.filter(source=target.id).values_list("id", flat=True)) if is_file else {target.id}
    ids = _with_their_facts(own)
    passages, context = _words_of(ids)
    keys = sorted({key for text in (*passages, *(context if is_file else ())) for key in keys_in(text)})
    secrets = (*named, *(keys if choices.keys else ()))
    # Whoever picks one note means those very words. A file also has lines such as "Summary", and it has its names.
    names = _file_names(target) if isinstance(target, Source) else set()
    short_lines = {each for each in passages if is_file and not is_sentence(each)}
    passages -= short_lines
    found = Survey(Sought(engagement, source_id=target.id if is_file else None), len(own), keys)
    shared = _read_other_notes(found, ids, Phrases(passages | names), Secrets(secrets), set(choices.also))
    joining = _with_their_facts(
        {note.id for note in found.only_secret} | ({note.id for note in found.repeating} & set(choices.also))
    )
    sentences = {each for each in passages if is_sentence(each)}.union(names) - shared
    found.sought = Sought(
        engagement,
        assertion_ids=frozenset(ids | joining),
        source_id=found.sought.source_id,
        secrets=secrets,
        sentences=tuple(sentences),
        words=tuple(passages - sentences),
        context=tuple(context.union(*_words_of(joining), short_lines)),
        also=frozenset(choices.also),
        keep=frozenset(choices.keep),
    )
    return found


def moved_copies(note: Assertion) -> list[Assertion]:
    """The same note in the place that it was moved from or to, where this project's erasure has no force."""
    moves = Event.objects.filter(kind=MOVED.name)
    ids = [event.data["as"] for event in moves.filter(subject_id=note.id)]
    if note.versions.filter(how=How.MOVED).exists():
        ids += (
            moves.filter(body__contains=str(note.id)).exclude(subject_id=note.id).values_list("subject_id", flat=True)
        )
    unerased = Assertion.objects.filter(id__in=ids, versions__text__salt__gt="")
    return list(unerased.select_related("engagement").distinct())


def _checked(secrets: Sequence[str]) -> tuple[str, ...]:
    if len(secrets) > MOST_SECRETS:
        raise Invalid(f"Name at most {MOST_SECRETS} secrets at a time.")
    cleaned = tuple(clean_line(each, name="A secret", limit=LONGEST_SECRET) for each in secrets)
    if short := [each for each in cleaned if sum(map(str.isalnum, each)) < SHORTEST_SECRET and each.isascii()]:
        raise Invalid(f"“{short[0]}” is too short to erase everywhere: it needs {SHORTEST_SECRET} letters or digits.")
    return cleaned


def _with_their_facts(ids: set[UUID]) -> set[UUID]:
    """The shorter facts that a model drew from these notes are copies too."""
    return ids.union(*map(facts_drawn_from, chunks(ids)))


def _words_of(ids: Iterable[UUID]) -> tuple[set[str], set[str]]:
    """The notes' words in every version, and their headings and sources' names."""
    passages: set[str] = set()
    context: set[str] = set()
    for chunk in chunks(ids):
        versions = AssertionVersion.objects.filter(assertion__in=chunk).exclude(text__salt="")
        for text, layout, heading, source in versions.values_list(
            "text__body", "layout", "assertion__heading", "assertion__source__name"
        ):
            passages.update({text, text[layout.get("lead_in", 0) :].strip(" :")} - {""})
            context.update(heading, [source] if source else [])
    return passages, context


def _file_names(source: Source) -> set[str]:
    """Each version may have come under another name. A source that is no file may be called anything: "brief"."""
    return set(Upload.objects.filter(source=source).values_list("file_name__body", flat=True)) - {ERASED_MARK}


def _read_other_notes(
    found: Survey, ids: set[UUID], passages: Phrases, secrets: Secrets, ticked: set[UUID]
) -> set[str]:
    """Gives the passages that are also in a note that stays, and so are no secret from anybody."""
    versions = AssertionVersion.objects.filter(engagement=found.sought.engagement).exclude(text__salt="")
    if source_id := found.sought.source_id:
        versions = versions.exclude(id__in=left_elsewhere(source_id).values("id"))
    columns = ("assertion", "status__display_number", "text__body", "assertion__heading", "assertion__source__name")
    shared: set[str] = set()
    above: set[Any] = set()
    repeating, only_secret, more_than_secret = {}, {}, set()
    for note_id, number, text, heading, source in versions.values_list(*columns).iterator(chunk_size=2_000):
        if note_id in ids:
            continue
        above.update(heading, [source] if source else [])
        if (spans := list(secrets.spans_in(text))) and _is_blank(without(text, spans)):
            only_secret[note_id] = OtherNote(note_id, number, text)
            continue
        more_than_secret.add(note_id)
        if repeated := passages.found_in(text):
            shared |= set() if note_id in ticked else repeated
            repeating[note_id] = OtherNote(note_id, number, text)
    found.repeating = sorted(repeating.values(), key=lambda note: note.number)
    found.only_secret = [note for note in only_secret.values() if note.id not in more_than_secret]
    return shared.union(*map(passages.found_in, above))


def _is_blank(text: str) -> bool:
    return not any(map(str.isalnum, text.replace(ERASED_MARK, "")))
