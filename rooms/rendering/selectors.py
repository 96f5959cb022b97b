"""Reads of Rendering. The caller has already been given `Access` to the engagements."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db.models import Exists, F, Func, IntegerField, OuterRef, Prefetch, Q, QuerySet, Subquery, Value
from django.db.models.expressions import Combinable
from django.db.models.lookups import Exact
from django.urls import reverse

from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid, NotFound
from loomworks.record.models import Event
from rooms.manifestation.models import Placement
from rooms.memory.events import MARK_INHERITED, MARKED, SOURCE_MARKED
from rooms.memory.models import CORRECTIONS, Assertion, AssertionVersion, State, VersionStatus
from rooms.memory.selectors import has_internal_marks
from rooms.rendering.materializers.formats import FORMATS
from rooms.rendering.models import Composition, Letterhead, Render, RenderFile, RenderType
from rooms.shaping.models import Block, Citation, Shape
from rooms.shaping.selectors import blocks_of, live_citations, outdated_citations, shapes_of
from rooms.shaping.selectors.internal import internal_citations

LIVE = Q(state=Render.State.PRODUCED, erased=False)
NOT_RETIRED = ~Q(state=Render.State.RETIRED) & Q(erased=False)
ALERTING = LIVE & Q(is_newest=True, changed_notes__gt=0) & ~Q(seen_version=F("changed_notes") + 1)
MARKS = [kind.name for kind in (MARKED, MARK_INHERITED, SOURCE_MARKED)]
UNDER_REVIEW = (Composition.State.REVIEWING, Composition.State.WAITING)


def renders(*, with_marks: bool = True) -> QuerySet[Render]:
    """Newest first, with all that a list shows, in one query. Narrow it to the projects that the reader may see."""
    # Starts from the notes that ended after the snapshot, which are few, and not from those cited, which are many.
    cited = Citation.objects.filter(
        shape=OuterRef(OuterRef("shape")), version=OuterRef("version"), block__removed=False
    )
    changed = VersionStatus.objects.filter(
        Exists(cited),
        engagement=OuterRef("engagement"),
        state__in=CORRECTIONS,
        ended_position__gt=OuterRef("shape__manifestation__position"),
    )
    later_draft = Q(shape__number__gt=OuterRef("shape__number"), produced_at__isnull=False)
    later_edition = Q(LIVE, shape=OuterRef("shape"), number__gt=OuterRef("number"))
    newer = Render.objects.filter(later_draft | later_edition, shape__shaping=OuterRef("shape__shaping"))
    related = ("engagement", "shape__manifestation", "shape__shape_type", "render_type", "job", "composition")
    found: Any = Render.objects.select_related(*related).order_by("-created_at", "-number")
    found = found.annotate(now_internal=_marked_since() if with_marks else Value(0), is_newest=~Exists(newer))
    return found.annotate(changed_notes=_count(changed) + F("now_internal"))


def _marked_since() -> Combinable:
    """How many of a render's notes are internal by a mark that its files do not heed. Starts from the marks."""
    marks = Event.objects.filter(
        engagement=OuterRef(OuterRef("engagement")), position__gt=OuterRef(OuterRef("marks_position"))
    )
    marked = marks.filter(kind__in=MARKS).values("subject_id")  # Notes and sources.
    cited = Citation.objects.filter(shape=OuterRef(OuterRef("shape")), assertion=OuterRef("id"), block__removed=False)
    # An outside reader's document may show the heading over a note that it does not cite.
    headed = Placement.objects.filter(
        assertion=OuterRef("id"),
        manifestation__shapes=OuterRef(OuterRef("shape")),
        manifestation__shapes__outside_reader=True,
        manifestation__shapes__blocks__kind=Block.Kind.HEADING,
        manifestation__shapes__blocks__removed=False,
        manifestation__shapes__blocks__text__icontains=F("group__label"),
    )
    shown = Q(Exists(cited)) | (~Q(heading=[]) & Q(Exists(headed)))
    unheeded = Q(id__in=marked) | Q(Exact(OuterRef("marks_position"), 0))
    by_own_mark = Assertion.objects.filter(unheeded, engagement=OuterRef("engagement"), internal=True)
    by_source = Assertion.objects.filter(source__in=marked, source__internal=True, internal=False)
    return _count(by_own_mark.filter(shown)) + _count(by_source.filter(shown))


def _count(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.values(count=Func("id", function="COUNT", output_field=IntegerField())))


def renders_of(engagement: Engagement) -> QuerySet[Render]:
    # Every page counts these, and asking after marks doubles the query. Most projects have none.
    return renders(with_marks=has_internal_marks(engagement)).filter(engagement=engagement)


def live_renders(engagement: Engagement) -> QuerySet[Render]:
    return renders_of(engagement).filter(LIVE)


def get_render(*, engagement: Engagement, render_id: UUID) -> Render:
    if render := renders_of(engagement).filter(id=render_id).first():
        return render
    raise NotFound("There is no such artifact in this project.")


def needing_attention(engagements: Iterable[Engagement]) -> QuerySet[Render]:
    """New artifacts that nobody has seen, and the newest of each shaping when it has gone out of date."""
    unseen = Q(LIVE, seen_version=0, changed_notes=0) & ~Q(composition__state__in=UNDER_REVIEW)
    return renders().filter(unseen | ALERTING, engagement__in=engagements)


def library(engagements: Iterable[Engagement], *, text: str = "", out_of_date: bool = False) -> QuerySet[Render]:
    found = renders().filter(LIVE, engagement__in=engagements)
    for word in text.split()[:10]:
        in_type = Q(shape__shape_type__name__icontains=word) | Q(render_type__name__icontains=word)
        found = found.filter(Q(shape__title__icontains=word) | Q(engagement__name__icontains=word) | in_type)
    return found.filter(Q(changed_notes__gt=0)) if out_of_date else found


def renders_using(assertion_id: UUID) -> QuerySet[Render]:
    using = live_citations().filter(assertion_id=assertion_id).values("shape_id")
    return renders().filter(shape__in=using, produced_at__isnull=False)


def candidates(engagement: Engagement) -> QuerySet[Shape]:
    """Confirmed, and not yet rendered."""
    return shapes_of(engagement).filter(state=Shape.State.CONFIRMED, renders=None)


def render_types_of(engagement: Engagement) -> QuerySet[RenderType]:
    found = RenderType.objects.filter(engagement=engagement).select_related("shape_type", "agent")
    return found.order_by("shape_type__place", "created_at")


def get_render_type(*, engagement: Engagement, render_type_id: UUID) -> RenderType:
    if found := render_types_of(engagement).filter(id=render_type_id).first():
        return found
    raise NotFound("There is no such kind of artifact in this project.")


def types_to_produce(shape: Shape) -> list[RenderType]:
    """What confirming will produce. A type of document that has no render type yet gets the usual one, unsaved here."""
    declared = list(render_types_of(shape.engagement).filter(shape_type=shape.shape_type))
    return [each for each in declared if each.active] if declared else [RenderType.usual(shape.shape_type)]


def compositions() -> QuerySet[Composition]:
    return Composition.objects.select_related("engagement", "render__shape", "job").order_by("-created_at")


def waiting_compositions(engagements: Iterable[Engagement]) -> QuerySet[Composition]:
    waiting = Q(state=Composition.State.WAITING, render__state=Render.State.PRODUCED, render__erased=False)
    return compositions().filter(waiting, engagement__in=engagements)


def get_composition(*, engagement: Engagement, composition_id: UUID) -> Composition:
    if found := compositions().filter(engagement=engagement, id=composition_id).first():
        return found
    raise NotFound("There is no such review in this project.")


def letterhead_of(engagement: Engagement) -> Letterhead:
    return Letterhead.objects.filter(engagement=engagement).first() or Letterhead(engagement=engagement)


def known_formats(formats: Iterable[str]) -> list[str]:
    """The formats, once each and in their usual order."""
    asked = set(formats)
    if not asked or not asked <= set(FORMATS):
        problem = "That format is not supported." if asked else "No format was chosen."
        raise Invalid(f"{problem} Choose from {', '.join(FORMATS)}.", code="unknown_format")
    return [form for form in FORMATS if form in asked]


def get_file(render: Render, form: str) -> RenderFile:
    known_formats([form])
    if render.erased:
        raise NotFound(f"The files of {render} were erased.", code="erased")
    if not render.has_files:
        raise Conflict(f"{render} has not been produced. {render.error}".strip(), code="not_produced")
    if found := render.files.filter(format=form).first():
        return found
    raise NotFound(f"{render} was not made in that format. It has {', '.join(render.formats)}.", code="unknown_format")


def viewable_formats(render: Render) -> list[str]:
    """Those that a browser can show, best first."""
    return [form for form in ("html", "pdf", "md") if form in render.formats and render.has_files]


def passages_of(render: Render, *, changed_only: bool = False) -> QuerySet[Block]:
    """The artifact's blocks, each citation with its note's author, confirmer, source and any standing version."""
    standing = VersionStatus.objects.filter(state=State.COMMITTED).select_related("version__text")
    people = ("author_person", "author_agent", "status__committed_by", "status__rationale", "text")
    cited = Citation.objects.select_related("assertion__source", *(f"version__{each}" for each in people))
    cited = cited.prefetch_related(Prefetch("assertion__statuses", standing, to_attr="standing"))
    blocks = blocks_of(render.shape).filter(removed=False)
    if changed_only:
        changed = Q(id__in=outdated_citations(render.shape).values("block_id"))
        if render.now_internal:
            changed |= Q(id__in=internal_citations(render.shape).values("block_id"))
        blocks = blocks.filter(changed)
    return blocks.prefetch_related(Prefetch("citations", cited.order_by("display_number")))


def replacement_of(citation: Citation) -> AssertionVersion | None:
    """For a citation from `passages_of`: what its note says now, if that is something else."""
    standing: list[VersionStatus] = vars(citation.assertion)["standing"]
    return next((each.version for each in standing if each.version_id != citation.version_id), None)


def fresh_draft_of(render: Render) -> Shape | None:
    """A later draft of the same shaping that is under way or waits for a person."""
    open_states = (Shape.State.PRODUCING, Shape.State.PENDING)
    later = shapes_of(render.engagement).filter(shaping=render.shape.shaping_id, number__gt=render.shape.number)
    return later.filter(state__in=open_states).first()


def artifact_url(render: Render) -> str:
    return reverse("rendering:artifact", args=[render.engagement_id, render.id])


def download_url(render: Render, form: str) -> str:
    return reverse("rendering:download", args=[render.engagement_id, render.id, form])
