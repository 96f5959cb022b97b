import re
from datetime import timedelta

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from loomworks.record.models import Event
from rooms.memory.decisions.marking import mark_note, mark_source
from rooms.rendering.decisions import retire_render
from rooms.rendering.models import Share, ShareSecret
from tests.archive.erasing import erase_note
from tests.delegation.making import agent_of, ok
from tests.rendering.producing import problems, produce
from tests.support import acting, api_as, api_path, correct, run_jobs, signed_in


def mark(note, person, internal=True):
    mark_note(engagement=note.engagement, actor=acting(person), assertion_id=note.assertion_id, internal=internal)


def share(render, person):
    return ok(api_as(person).post(api_path(render.engagement, f"/renders/{render.id}/shares")))


def visit(link, tail=""):
    return Client().get(link["url"] + tail)


@pytest.fixture
def artifact(project, olga, notes, handbook_type):
    mark(notes[2], olga)
    return produce(project, olga)


def test_an_outsider_reads_and_downloads_the_readers_copy_and_is_told_when_it_is_out_of_date(artifact, olga, notes):
    link = share(artifact, olga)
    before = visit(link)
    run_jobs("produce_render")
    for page in (before, visit(link)):
        assert "ferry runs every hour" in page.text
        assert not re.search("dusk|plan.md|out of date|/projects/", page.text)
        assert (page["X-Robots-Tag"], page["Referrer-Policy"]) == ("noindex, nofollow", "no-referrer")
    assert visit(link, "/pdf").getvalue().startswith(b"%PDF") and b"dusk" not in visit(link, "/md").getvalue()
    correct(notes[1], olga, "The ferry runs twice a day.")
    assert "out of date" in visit(link).text and "twice a day" not in visit(link).text
    stored = [*ShareSecret.objects.values(), *Event.objects.values()]
    assert link["url"].rpartition("/")[2] not in str(stored) and problems(artifact.engagement) == []


@pytest.mark.parametrize("is_made", [False, True], ids=["before the copy is made", "after"])
def test_whatever_should_close_a_link_closes_it_for_good(project, artifact, olga, notes, is_made):
    link, ours = share(artifact, olga), {"engagement": project, "actor": acting(olga)}
    if is_made:
        run_jobs("produce_render")
    endings = {
        "revoked": lambda: api_as(olga).post(api_path(project, f"/shares/{link['id']}/revoke")),
        "expired": lambda: Share.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        "retired": lambda: retire_render(**ours, render_id=artifact.id, rationale="Wrong."),
        "marked and unmarked": lambda: [mark(notes[0], olga, internal) for internal in (True, False)],
        "source marked": lambda: mark_source(**ours, source_id=notes[0].assertion.source_id, internal=True),
        "erased": lambda: erase_note(notes[0], olga),
    }
    for name, end in endings.items():
        with transaction.atomic():
            assert visit(link).status_code == 200
            end()
            assert [visit(link, tail).status_code for tail in ("", "/md")] == [404, 404], name
            assert ok(api_as(olga).get(api_path(project, "/shares")))["count"] == 0, name
            transaction.set_rollback(True)


def test_only_a_person_who_decides_shares_and_an_operator_sees_every_link(project, artifact, olga, carl, dana):
    path = api_path(project, f"/renders/{artifact.id}/shares")
    others = (api_as(dana), api_as(olga, can_decide=False), agent_of(project, olga))
    assert [client.post(path).status_code for client in others] == [403] * 3
    olgas = share(artifact, olga)
    page = signed_in(carl).post(reverse("rendering:share", args=[project.id, artifact.id]), {"days": 7})
    assert visit({"url": re.search('id="link">(.+?)<', page.text)[1]}).status_code == 200
    listed = [signed_in(each).get(reverse("rendering:links", args=[project.id])).text for each in (olga, carl, dana)]
    assert [text.count("Close the link") for text in listed] == [2, 1, 0]
    assert api_as(carl).post(api_path(project, f"/shares/{olgas['id']}/revoke")).status_code == 403


def test_verify_notices_a_link_that_was_prolonged(project, artifact, olga):
    share(artifact, olga)
    Share.objects.update(expires_at=timezone.now() + timedelta(days=900))
    assert "expires_at of link" in problems(project)[0]
