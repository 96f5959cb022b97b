"""Takes a project from saved notes to an artifact."""

from rooms.rendering.confirmation import confirm_and_render
from rooms.rendering.selectors import get_render, renders_of
from rooms.rendering.verify import verify
from tests.shaping.drafting import draft
from tests.support import acting, api_path, run_jobs


def confirm(shape, person):
    confirm_and_render(
        engagement=shape.engagement, actor=acting(person), shape_id=shape.id, version=shape.version, rationale="Read."
    )
    return renders_of(shape.engagement).filter(shape=shape).last()


def produce(project, person, shape_type="handbook"):
    render = confirm(draft(project, person, shape_type), person)
    run_jobs("produce_render", "review_render")
    return fresh(render)


def fresh(render):
    return get_render(engagement=render.engagement, render_id=render.id)


def download(client, render, form):
    response = client.get(api_path(render.engagement, f"/renders/{render.id}/download/{form}"))
    assert response.status_code == 200, response.content
    return b"".join(response.streaming_content)


def problems(project):
    return [str(problem) for problem in verify(project)]
