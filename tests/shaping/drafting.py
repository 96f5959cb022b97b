"""Snapshots and drafts, made through their real actions and jobs."""

from rooms.manifestation.actions import request_manifestation
from rooms.manifestation.selectors import get_manifestation
from rooms.shaping.actions import request_revision, request_shape
from rooms.shaping.decisions.confirmation import confirm_shape
from rooms.shaping.decisions.editing import Seen
from rooms.shaping.selectors import blocks_of, get_shape
from tests.support import acting, run_jobs


def derive(project, person, **options):
    requested = request_manifestation(engagement=project, actor=acting(person), **options)
    run_jobs("derive_manifestation")
    return get_manifestation(engagement=project, manifestation_id=requested.id)


def draft(project, person, shape_type="handbook", **options):
    """A pending draft, on a snapshot of Memory as it is now."""
    options.setdefault("derive", True)
    return produced(request_shape(engagement=project, actor=acting(person), shape_type=shape_type, **options))


def revise(shape, person, feedback=""):
    arguments = {"engagement": shape.engagement, "actor": acting(person), "shape_id": shape.id}
    return produced(request_revision(**arguments, feedback=feedback, derive=True))


def produced(shape):
    run_jobs("derive_manifestation", "produce_shape")
    return fresh(shape)


def fresh(shape):
    return get_shape(engagement=shape.engagement, shape_id=shape.id)


def texts(shape):
    return [block.text for block in blocks_of(shape).filter(removed=False)]


def seen(shape, person):
    """For an edit to the draft as it is now."""
    return Seen(engagement=shape.engagement, actor=acting(person), shape_id=shape.id, version=fresh(shape).version)


def confirm(shape, person, rationale="Read."):
    arguments = {"engagement": shape.engagement, "actor": acting(person), "shape_id": shape.id}
    return confirm_shape(**arguments, version=fresh(shape).version, rationale=rationale)[0]
