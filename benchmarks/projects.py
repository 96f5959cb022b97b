"""Projects to measure, filled through the product's own functions."""

from collections.abc import Callable
from functools import partial
from itertools import count, groupby
from typing import Any
from unittest.mock import patch

from tqdm import tqdm

from benchmarks.corpus import synthetic_notes
from loomworks.accounts.actors import ActorRef, Channel, as_person
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.inference import local
from loomworks.inference.local import EMBEDDER, Embedder, fetch, model_status
from loomworks.teams.creation import create_engagement, create_person
from rooms.memory.actions import NewNote, add_notes
from rooms.memory.decisions import commit_notes
from rooms.memory.models import How
from rooms.memory.search.actions import embed_batch, locked, refresh_pack, saved_after
from rooms.memory.search.encoding import Encoded, encode_note
from rooms.memory.search.models import NoteVector
from rooms.memory.selectors import tally_of

USERNAME = "benchmark"


def the_embedder() -> Embedder:
    if not fetch(EMBEDDER) or (embedder := local.embedder()) is None:
        raise SystemExit(f"This benchmark needs the search model. {model_status(EMBEDDER).message}")
    return embedder


def new_project(name: str = "Benchmark") -> tuple[Engagement, ActorRef]:
    person = Person.objects.filter(username=USERNAME).first() or create_person(username=USERNAME)
    actor = as_person(person, Channel.COMMAND)
    return create_engagement(name=name, actor=actor), actor


def project_of(
    notes: int, *, embed: bool = True, purpose: str = "Search", own_vectors: int | None = None
) -> tuple[Engagement, ActorRef]:
    """A project with that many saved notes. In a folder kept with `--data`, it is filled only once.

    After the first `own_vectors`, notes borrow those notes' vectors. A search then costs the same, and finds less.
    """
    name = f"{purpose}, {notes} notes"
    if engagement := Engagement.objects.filter(name=name).first():
        actor = as_person(Person.objects.get(username=USERNAME), Channel.COMMAND)
    else:
        engagement, actor = new_project(name)
    with patch("rooms.memory.search.actions.encode_note", _borrowing(own_vectors) if own_vectors else encode_note):
        fill_project(engagement, actor, up_to=notes, embed=embed)
    return engagement, actor


def _borrowing(own_vectors: int) -> Callable[..., Encoded]:
    made: list[Encoded] = []
    numbers = count()

    def encode(*arguments: Any, **more: Any) -> Encoded:
        if (number := next(numbers)) < own_vectors:
            made.append(encode_note(*arguments, **more))
        return made[number % own_vectors]

    return encode


def fill_project(engagement: Engagement, actor: ActorRef, *, up_to: int, embed: bool = True) -> None:
    """Save synthetic notes until the project has `up_to`. Embedding them takes several times longer than saving."""
    have = tally_of(engagement).saved
    with _bar("Saving", up_to - have) as bar:
        for source, group in groupby(synthetic_notes(up_to - have, start=have), key=lambda note: note.source):
            notes = [NewNote(note.content, heading=note.heading) for note in group]
            held = add_notes(engagement=engagement, actor=actor, notes=notes, how=How.API, source=source)
            commit_notes(engagement=engagement, actor=actor, items=[(each.assertion_id, each.number) for each in held])
            bar.update(len(notes))
    if embed:
        refresh_pack(engagement, storing=partial(locked, engagement))
        embedder = the_embedder()
        due = saved_after(engagement, position=0).count() - NoteVector.objects.filter(engagement=engagement).count()
        with _bar("Embedding", due) as bar:
            while (stored := embed_batch(engagement, embedder, storing=partial(locked, engagement))) is not None:
                bar.update(stored)


def _bar(doing: str, total: int) -> tqdm:
    return tqdm(desc=doing, total=max(total, 0), unit="note", leave=False, disable=None)
