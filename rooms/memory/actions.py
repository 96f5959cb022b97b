"""Writes that anyone in a project may make. Whatever they add is held."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from django.conf import settings

from loomworks.accounts.actors import ActorKind, ActorRef
from loomworks.engagements.models import Designation, Engagement
from loomworks.errors import Conflict, Forbidden, Invalid
from loomworks.record.access import Access, Right, writing
from loomworks.record.log import Entry, append_events, new_text
from loomworks.record.models import AgentSession, Event
from loomworks.record.sessions import authorship
from loomworks.record.vocabulary import EventKind
from loomworks.text import clean_line, clean_text, refuse_unstorable
from rooms.memory import events, transitions
from rooms.memory.cells import cells_after_edit
from rooms.memory.inheritance import inherit_by_edit, restate_internal
from rooms.memory.models import (
    Assertion,
    AssertionVersion,
    Force,
    How,
    Source,
    State,
    Tally,
    VersionStatus,
    context_digest,
)
from rooms.memory.selectors import history, tally_of, version_in
from rooms.memory.staging import NOBODY, nobody

NOTE_LIMIT = 20_000
BATCH_LIMIT = 1_000


@dataclass(frozen=True)
class NewNote:
    content: str
    normative_force: str = Force.INFORMATIVE
    heading: Sequence[str] = ()
    locator: str = ""
    layout: Mapping[str, Any] = field(default_factory=dict)
    place: int | None = None  # By default, after the source's last note.
    internal: bool = False
    private: bool = False  # What the Companion holds always is.
    staged: bool = False  # Nobody sees it until `staging.reveal`.


def add_note(
    *,
    engagement: Engagement,
    actor: ActorRef,
    content: str,
    how: How,
    normative_force: str = Force.INFORMATIVE,
    source: str | None = None,
) -> AssertionVersion:
    return add_notes(
        engagement=engagement, actor=actor, notes=[NewNote(content, normative_force)], how=how, source=source
    )[0]


def add_notes(
    *, engagement: Engagement, actor: ActorRef, notes: Sequence[NewNote], how: How, source: str | Source | None = None
) -> list[AssertionVersion]:
    """Hold notes, all or none, as consecutive parts of the source."""
    if not 1 <= len(notes) <= BATCH_LIMIT:
        raise Invalid(f"Add between 1 and {BATCH_LIMIT:,} notes at a time, not {len(notes):,}.")
    contents = [_checked(note, f"Note {n}" if len(notes) > 1 else "The note") for n, note in enumerate(notes, 1)]
    restated = restate_internal(engagement, contents)
    notes = [
        replace(note, internal=True) if text in restated else note for note, text in zip(notes, contents, strict=True)
    ]
    with writing(engagement=engagement, actor=actor, right=Right.ADD):
        _refuse_over_cap(actor, len(notes))
        tally = tally_of(engagement)
        origin = None if source is None else _source(engagement, source)
        assertions = [_next_assertion(tally, origin, note) for note in notes]
        stager = nobody() if any(note.staged for note in notes) else None
        for assertion, note in zip(assertions, notes, strict=True):
            if note.staged:
                assertion.private_to = stager
            elif (note.private or actor.kind == ActorKind.COMPANION) and not engagement.is_personal:
                assertion.private_to = actor.responsible
        Assertion.objects.bulk_create(assertions)
        if origin:
            origin.save(update_fields=["last_place"])
        versions = [
            AssertionVersion(
                engagement=engagement,
                assertion=assertion,
                number=1,
                text=new_text(engagement, content),
                layout=dict(note.layout) if content == note.content else {},
                normative_force=note.normative_force,
                how=how,
                **authorship(actor),
            )
            for assertion, note, content in zip(assertions, notes, contents, strict=True)
        ]
        _hold(engagement, actor, tally, events.HELD, versions)
    return versions


def revise_note(
    *,
    engagement: Engagement,
    actor: ActorRef,
    assertion: Assertion,
    version: int,
    content: str,
    how: How,
    normative_force: str | None = None,
    layout: Mapping[str, Any] | None = None,
    heading: Sequence[str] | None = None,
) -> AssertionVersion:
    """Hold a new version. `version` is the newest that the actor saw; a standing one stands until this is committed."""
    given, content = (
        content,
        _checked(NewNote(content, normative_force or Force.INFORMATIVE, heading or ()), "The note"),
    )
    with writing(engagement=engagement, actor=actor, right=Right.ADD) as access:
        versions = history(assertion)
        held = version_in(versions, State.HELD)
        latest = held or version_in(versions, State.COMMITTED)
        if latest is None or latest.engagement_id != engagement.id:
            raise Conflict(f"Note {assertion} was dismissed or withdrawn. Add a new note instead.", code="ended")
        if actor.kind == ActorKind.COMPANION and not (latest.is_private or engagement.is_personal):
            raise Forbidden(f"The team sees note {assertion}, so words said in chat go into it only when you say so.")
        if held:
            _refuse_replacing_anothers(access, held)
        if latest.number != version:
            raise stale(latest, version)
        force = normative_force or latest.normative_force
        heading = latest.heading if heading is None else list(heading)
        if (content, force, heading) == (latest.content, latest.normative_force, latest.heading):
            if held:
                return held
            raise Invalid(f"That is what note {assertion} already says.", code="unchanged")
        _refuse_over_cap(actor, 0 if held else 1)
        revision = AssertionVersion(
            engagement=engagement,
            assertion=latest.assertion,
            number=versions[-1].number + 1,
            text=new_text(engagement, content),
            layout=dict(layout) if layout is not None and content == given else _layout_after_edit(latest, content),
            normative_force=force,
            how=how,
            **authorship(actor),
        )
        own = None if heading == latest.assertion.heading else heading
        _hold(engagement, actor, tally_of(engagement), events.REVISED, [revision], replacing=held, heading=own)
        if version_in(versions, State.COMMITTED) is None:
            transitions.adopt_heading(revision)
        inherit_by_edit(engagement=engagement, actor=actor, revision=revision, before=latest.content)
    return revision


def take_back(*, engagement: Engagement, actor: ActorRef, versions: Sequence[AssertionVersion]) -> None:
    """End held versions that a file no longer has. The caller has read them under the project's lock.

    It decides nothing: the file's reader takes back only its own proposals, and they can be held again.
    """
    if not versions:
        return
    with writing(engagement=engagement, actor=actor, right=Right.ADD) as access:
        for version in versions:
            if (version.state, version.how, version.engagement_id) != (State.HELD, How.UPLOADED, engagement.id):
                raise Conflict(f"Note #{version.display_number} is not held from a file.", code="wrong_state")
            _refuse_replacing_anothers(access, version)
        entries = [Entry(events.LAPSED, version.assertion_id, transitions.about(version)) for version in versions]
        appended = append_events(engagement=engagement, actor=actor, entries=entries)
        tally = tally_of(engagement)
        transitions.move(tally, list(zip(versions, appended, strict=True)), State.LAPSED)
        tally.save()


def stale(now: AssertionVersion, seen: int) -> Conflict:
    where = f"version {now.number}, {State(now.state).label}"
    detail = f"Note #{now.display_number} is now at {where}, and you named version {seen}. Look at it again."
    return Conflict(detail, code="stale_version")


def _checked(note: NewNote, name: str) -> str:
    if note.normative_force not in Force.values:
        raise Invalid(f"{name} has an unknown force. Choose from {', '.join(Force.values)}.")
    refuse_unstorable(" ".join([*note.heading, note.locator]), name=f"{name}'s heading")
    return clean_text(note.content, name=name, limit=NOTE_LIMIT)


def _source(engagement: Engagement, source: str | Source) -> Source:
    if isinstance(source, Source):
        return Source.objects.get(engagement=engagement, id=source.id)
    name = clean_line(source, name="The source's name", limit=255)
    return Source.objects.get_or_create(engagement=engagement, name=name)[0]


def _next_assertion(tally: Tally, source: Source | None, note: NewNote) -> Assertion:
    tally.last_number += 1
    place = 0
    if source:
        place = source.last_place + 1 if note.place is None else note.place
        source.last_place = max(source.last_place, place)
    return Assertion(
        engagement_id=tally.engagement_id,
        display_number=tally.last_number,
        source=source,
        place=place,
        heading=list(note.heading),
        locator=note.locator[:300],
        internal=note.internal,
    )


def _hold(
    engagement: Engagement,
    actor: ActorRef,
    tally: Tally,
    kind: EventKind,
    versions: list[AssertionVersion],
    replacing: AssertionVersion | None = None,
    heading: list[str] | None = None,
) -> None:
    entries = [
        Entry(kind, version.assertion_id, _event_data(version, replacing, heading), {"content": version.text})
        for version in versions
    ]
    appended: list[Event] = append_events(engagement=engagement, actor=actor, entries=entries)
    if replacing:
        transitions.move(tally, [(replacing, appended[0])], State.REPLACED)
    for version, event in zip(versions, appended, strict=True):
        version.position, version.created_at = event.position, event.at
    AssertionVersion.objects.bulk_create(versions)
    VersionStatus.objects.bulk_create(
        VersionStatus(
            engagement=engagement,
            version=each,
            assertion=each.assertion,
            display_number=each.assertion.display_number,
            private_to_id=each.assertion.private_to_id,
            heading=heading,
        )
        for each in versions
    )
    tally.held += sum(not version.is_private for version in versions)
    tally.save()
    transitions.follow_holding(appended[-1])


def _event_data(
    version: AssertionVersion, replacing: AssertionVersion | None, heading: list[str] | None
) -> dict[str, Any]:
    note = version.assertion
    heading = note.heading if heading is None else heading
    return {
        "context": context_digest(
            salt=version.text.salt, source=note.source.name if note.source else None, heading=heading
        ),
        "number": version.assertion.display_number,
        "version": version.number,
        "version_id": version.id,
        "force": version.normative_force,
        "how": version.how,
        "source": version.assertion.source_id,
        "internal": version.assertion.internal,
        "private": note.private_to_id is not None,
        **({"staged": True} if note.private_to_id == NOBODY else {}),
        "replaces": replacing.id if replacing else None,
    }


def _refuse_replacing_anothers(access: Access, held: AssertionVersion) -> None:
    """Replacing a held version disposes of it, which is a decision unless it is one's own."""
    actor = access.actor
    if actor.kind == ActorKind.AGENT:
        # A file's reader works under its own name, or under that of whoever mailed the file.
        among_readers = held.is_a_readers and AgentSession.Basis.JOB in actor.authority
        if held.author_agent_id != actor.id and not among_readers:
            raise Conflict(
                f"Somebody else's version of note #{held.display_number} is waiting for a person.", code="held"
            )
    elif access.designation == Designation.DOMAIN_EXPERT and held.author_person_id != actor.responsible.id:
        raise Forbidden("Only an Operator or a Contributor can change somebody else's held note.")


def _refuse_over_cap(actor: ActorRef, more: int) -> None:
    """An outside agent must not bury the inbox. A file that a person uploaded may be any length."""
    if actor.kind != ActorKind.AGENT or AgentSession.Basis.CREDENTIAL not in actor.authority:
        return
    waiting = AssertionVersion.objects.filter(author_agent_id=actor.id, status__state=State.HELD).count()
    if waiting + more > settings.AGENT_HELD_NOTE_CAP:
        detail = f"This agent has {waiting:,} held notes and may have {settings.AGENT_HELD_NOTE_CAP:,}."
        raise Conflict(f"{detail} A person must decide on some first.", code="held_cap")


def _layout_after_edit(old: AssertionVersion, content: str) -> dict[str, Any]:
    """Keep what the edit left true."""
    if content == old.content:
        return old.layout
    if "cells" in old.layout:
        cells = cells_after_edit(old.content, old.layout["cells"], content)
        return {"form": "row", "cells": cells} if cells else {}
    lead_in = old.content[: old.layout.get("lead_in", 0)]
    if not content.startswith(lead_in) or content == lead_in.strip():
        return {}
    layout = {key: value for key, value in old.layout.items() if key not in {"links", "field", "speaker", "checked"}}
    if links := [link for link in old.layout.get("links", []) if content.startswith(old.content[: link[3] + 1])]:
        layout["links"] = links
    if (speaker := old.layout.get("speaker")) and content.startswith(old.content[: speaker[1] + 1]):
        layout["speaker"] = speaker
    if (name := old.layout.get("field")) and content.startswith(old.content[: name[2]]):
        layout["field"] = [*name[:3], len(content)]
    if "checked" in old.layout and content[len(lead_in) :].startswith(("☒", "☐")):
        layout["checked"] = content[len(lead_in)] == "☒"
    return layout
