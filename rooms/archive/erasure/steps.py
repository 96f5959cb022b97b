"""Carries out an erasure that an Operator decided, in short transactions. Any of it can safely be done twice."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils.module_loading import import_string

from loomworks.accounts.actors import ActorRef
from loomworks.jobs.actions import enqueue_upkeep
from loomworks.jobs.models import Job
from loomworks.record.erasure import Copy, Erasure, Sought, chunks
from loomworks.record.events import ERASURE_STEP
from loomworks.record.log import append_event, lock_engagement, new_text
from loomworks.record.models import ERASED_MARK, PendingErasure, Text
from loomworks.record.pacing import paced
from rooms.archive import tables
from rooms.archive.erasure import columns
from rooms.memory.erase import end_versions, live_versions
from rooms.memory.models import Assertion, State

# People go on writing meanwhile, and may repeat the words before they have gone.
MOST_SEARCHES = 3
ID_SETS = ("assertion_ids", "also", "keep")
Progress = Callable[[int, int], None]


class AlreadyFinished(Exception):
    """By the request or the job, whichever this is not, or by the erasure of the whole project."""


def as_stored(sought: Sought) -> dict[str, Any]:
    stored = {each.name: getattr(sought, each.name) for each in fields(sought) if each.name != "engagement"}
    ids = {name: list(map(str, stored[name])) for name in ID_SETS}
    return stored | ids | {"source_id": sought.source_id and str(sought.source_id)}


def find_copies(sought: Sought) -> Iterator[Copy]:
    for path in settings.COPY_FINDERS:
        yield from import_string(path)(sought)


class Steps:
    """Call it under `unrestricted()`. `progress` runs inside each transaction, and may refuse it."""

    def __init__(self, pending: PendingErasure, actor: ActorRef, progress: Progress = lambda done, total: None) -> None:
        self.pending, self.engagement, self.actor, self.progress = pending, pending.engagement, actor, progress
        stored = pending.sought
        ids = {name: frozenset(map(UUID, stored[name])) for name in ID_SETS}
        source_id = stored["source_id"] and UUID(stored["source_id"])
        self.sought = Sought(self.engagement, **(stored | ids | {"source_id": source_id}))

    def erase_notes(self) -> None:
        """The notes, and all that their ids lead to. After this, no room shows them."""
        if self.sought.everything:
            return
        unerased = Assertion.objects.filter(versions__text__salt__gt="").values_list("id", flat=True).distinct()
        due = [each for chunk in chunks(self.sought.assertion_ids) for each in unerased.filter(id__in=chunk)]
        done, source_id = 0, self.sought.source_id
        for batch in paced(due):
            with self._step(done, len(due)) as erasure:
                erasure.assertion_ids = frozenset(batch)
            done += len(batch)
        if source_id:
            with self._step(done, done) as erasure:
                # With any that were added to it since the decision.
                erasure.source_id, erasure.assertion_ids = source_id, frozenset(unerased.filter(source=source_id))

    def erase_the_rest(self) -> None:
        for _ in range(MOST_SEARCHES):
            self.engagement.refresh_from_db()
            copies, done = [copy for copy in find_copies(self.sought) if self.sought.goes(copy)], 0
            for batch in paced(copies):
                with self._step(done, len(copies)) as erasure:
                    for copy in batch:
                        copy.remove(erasure)
                done += len(batch)
            if not copies:
                break
        if self.sought.everything:
            self._empty_project()
        with self._step(1, 1) as erasure:
            erasure.everything = self.sought.everything
            for model in tables.project_tables(exported=True) if erasure.everything else ():
                erasure.files |= tables.file_names(model.objects.filter(engagement=self.engagement))
            PendingErasure.objects.filter(id=self.pending.id).delete()
            enqueue_upkeep(kind="purge_erased", cause=self.pending.decision)
            if self.sought.secrets and not self.sought.everything:  # For the notes that lost one.
                enqueue_upkeep(kind="embed_notes", cause=self.pending.decision)

    def _empty_project(self) -> None:
        own_jobs = set(Job.objects.filter(subject_id=self.pending.id).values_list("id", flat=True))
        for model in tables.children_first(tables.project_tables(exported=False)):
            for ids in paced(set(columns.row_ids(model, self.engagement)) - {self.pending.id}):
                with self._turn(0, 1):
                    model.objects.filter(id__in=ids).delete()
        for model in columns.word_columns():
            for batch in paced(set(columns.row_ids(model, self.engagement)) - own_jobs):
                with self._turn(0, 1):
                    columns.blank_rows(model, batch)
        reason = UUID(self.pending.decision.text_ids["reason"])
        for batch in paced(set(columns.row_ids(Text, self.engagement)) - {reason}):
            with self._turn(0, 1):
                _blank_texts(batch)

    @contextmanager
    def _turn(self, done: int, total: int) -> Iterator[None]:
        with transaction.atomic():
            lock_engagement(self.engagement)
            if not PendingErasure.objects.filter(id=self.pending.id).exists():
                raise AlreadyFinished
            self.progress(done, total)
            yield

    @contextmanager
    def _step(self, done: int, total: int) -> Iterator[Erasure]:
        """The caller says what goes. Then every eraser follows it up, and an event accounts for it all."""
        with self._turn(done, total):
            erasure = Erasure(self.engagement)
            yield erasure
            if erasure == Erasure(self.engagement):
                return
            for path in settings.ERASERS:
                import_string(path)(erasure)
            _blank_texts(list(erasure.text_ids))
            self._record(erasure)

    def _record(self, erasure: Erasure) -> None:
        ending = live_versions(erasure.assertion_ids)
        why = new_text(self.engagement, "Erased by an Operator.") if ending[State.RETRACTED] else None
        event = append_event(
            engagement=self.engagement,
            actor=self.actor,
            kind=ERASURE_STEP,
            subject_id=self.pending.decision.subject_id,
            data={
                "of": self.pending.decision.id,
                "everything": erasure.everything,
                "ended": ending,
                "texts": sorted(erasure.text_ids),
                "rewritten": {str(text_id): digest for text_id, digest in erasure.digests.items()},
                "files": sorted(filter(None, erasure.files)),
            },
            texts={"rationale": why} if why else {},
        )
        end_versions(ending, event, rationale=why)


def _blank_texts(ids: list[UUID]) -> None:
    for chunk in chunks(ids):
        Text.objects.filter(id__in=chunk).update(body=ERASED_MARK, salt="")
