"""Reading the content of Manifestation, Shaping and Rendering."""

from django.db.models import QuerySet
from django.urls import reverse

from companion.context import Context
from companion.intents import Intent
from companion.language.places import address_in, document_named, format_in, wants_one_draft
from companion.outcomes import Button, Outcome, Source, bulleted, excerpt
from companion.wording import Say
from loomworks.text import counted
from rooms.manifestation.models import Manifestation
from rooms.manifestation.selectors import groups_of, groups_with_notes, manifestations_of, movement_since
from rooms.rendering.materializers.formats import FORMATS
from rooms.rendering.models import Render
from rooms.rendering.selectors import artifact_url, download_url, live_renders
from rooms.shaping.models import Shape, ShapeType
from rooms.shaping.selectors import shape_types_of, shapes_of
from rooms.shaping.selectors.content import Part, read_parts

NOTES_PER_GROUP = 2


def show_manifestation(context: Context) -> Outcome:
    snapshots = manifestations_of(context.here)
    if number := address_in(context.message, "M"):
        snapshots = snapshots.filter(number=number)
    snapshot, newest = snapshots.filter(state=Manifestation.State.READY).first(), snapshots.first()
    unready = f" Snapshot {newest.address} is {newest.status}." if newest and newest != snapshot else ""
    if snapshot is None:
        room = Button(label="Open Manifestation", url=reverse("manifestation:room", args=[context.here.id]))
        return Outcome(Say.NO_SNAPSHOT, {"working": unready}, sources=[], buttons=[room])
    lines = [
        f"{group.label}: "
        + " ".join(f"{excerpt(each.version.content)} (#{each.version.display_number})" for each in group.shown)  # type: ignore[attr-defined]
        for group in groups_with_notes(snapshot, first=NOTES_PER_GROUP)[: context.rows_shown]
    ]
    groups, moved = groups_of(snapshot).count(), movement_since(snapshot).total
    facts = {
        "label": snapshot.address,
        "count": f"{counted(snapshot.note_count, 'note')} in {counted(groups, 'group')}",
        "behind": (f" Memory has had {counted(moved, 'change')} since." if moved else "") + unready,
        "lines": bulleted(lines, of=groups),
    }
    url = reverse("manifestation:detail", args=[context.here.id, snapshot.id])
    source = Source(
        kind="snapshot", item_id=str(snapshot.id), display_number=snapshot.number, label=snapshot.address, url=url
    )
    return Outcome(Say.SNAPSHOT, facts, sources=[source])


def show_shapes(context: Context) -> Outcome:
    numbered, kind = named_shapes(context), named_type(context)
    drafts = shapes_of(context.here).exclude(state=Shape.State.RETIRED) if numbered is None else numbered
    drafts = drafts.filter(shape_type=kind) if kind and numbered is None else drafts
    shown = list(drafts[: context.rows_shown])
    if not shown:
        room = Button(label="Open Shaping", url=reverse("shaping:room", args=[context.here.id]))
        search = Button(label="Search the notes", intent=Intent.ASK_ABOUT_PAST_INPUT)
        ways = (
            [Button(label=f"Draft “{kind.name}”", say=f"Draft “{kind.name}”", intent=Intent.REQUEST_DRAFT), search]
            if kind
            else []
        )
        return Outcome(Say.NO_DRAFTS, sources=[], buttons=[*ways, room])
    newest = shown[0]
    if newest.is_drafted and (kind or len(shown) == 1 or wants_one_draft(context.message)):
        parts = read_parts(newest, limit=context.rows_shown)
        more = "\n…" if newest.block_count > context.rows_shown else ""
        facts = {"name": _described(newest), "lines": "\n".join(map(_read_out, parts)) + more}
        return Outcome(Say.DRAFT, facts, sources=[draft_source(newest)])
    count = drafts.count()
    facts = {"count": counted(count, "draft"), "lines": bulleted(map(_described, shown), of=count)}
    return Outcome(Say.DRAFTS, facts, sources=[draft_source(draft) for draft in shown])


def request_download(context: Context) -> Outcome:
    artifacts = live_renders(context.here)
    if number := address_in(context.message, "A"):
        artifacts = artifacts.filter(number=number)
    elif kind := named_type(context):
        artifacts = artifacts.filter(shape__shape_type=kind)
    shown = list(artifacts[: context.rows_shown])
    if not shown:
        room = Button(label="Open Rendering", url=reverse("rendering:room", args=[context.here.id]))
        return Outcome(Say.NO_ARTIFACTS, sources=[], buttons=[room])
    lines = [
        f"{each.label} {each.title}{' (out of date)' if each.out_of_date else ''}"
        f"{' (internal)' if each.is_internal else ''}"
        for each in shown
    ]
    wanted, count = format_in(context.message), artifacts.count()
    return Outcome(
        Say.ARTIFACTS,
        {"count": counted(count, "artifact"), "lines": bulleted(lines, of=count)},
        sources=[artifact_source(each) for each in shown],
        buttons=[
            Button(label=f"{each.label} as {FORMATS[form].label}", url=download_url(each, form))
            for each in shown
            for form in ([wanted] if wanted in each.formats else each.formats)
        ],
    )


def named_type(context: Context) -> ShapeType | None:
    kinds = {kind.key: kind for kind in shape_types_of(context.here)}
    return kinds.get(document_named(context.message, {key: kind.name for key, kind in kinds.items()}))


def named_shapes(context: Context) -> QuerySet[Shape] | None:
    """The draft that the message names by its address, if it names one."""
    number = address_in(context.message, "D")
    return shapes_of(context.here).filter(number=number) if number else None


def draft_source(draft: Shape) -> Source:
    url = reverse("shaping:shape", args=[draft.engagement_id, draft.id])
    return Source(kind="draft", item_id=str(draft.id), display_number=draft.number, label=draft.address, url=url)


def artifact_source(artifact: Render) -> Source:
    url = artifact_url(artifact)
    return Source(
        kind="artifact", item_id=str(artifact.id), display_number=artifact.number, label=artifact.label, url=url
    )


def _described(draft: Shape) -> str:
    gaps = f", {counted(draft.gap_count, 'gap')}" if draft.gap_count else ""
    return f"{draft} ({draft.status_label}{gaps})"


def _read_out(part: Part) -> str:
    if part.kind == "table":
        return bulleted(excerpt("; ".join(row.cells)) for row in part.rows)
    return {"heading": "\n", "item": "• ", "gap": "Gap: "}.get(part.kind, "") + excerpt(part.text)
