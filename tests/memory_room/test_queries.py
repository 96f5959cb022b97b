from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from rooms.memory.actions import NewNote
from rooms.memory.conflicts.models import Flag
from rooms.memory.decisions import discard_notes, retract_note
from rooms.memory.models import Assertion
from rooms.memory.room.selectors import LISTS
from rooms.memory.room.views.room import TABS
from tests.support import acting, api_as, api_path, hold, save, signed_in


def fill(project, person, count):
    """`count` more held, saved and dismissed notes, and as many corrections as could show an extra query."""
    notes = [NewNote(f"Fact {n}", heading=[f"Part {n // 5}"]) for n in range(count)]
    held, saved = hold(project, person, *notes, source="guide"), save(project, person, *notes, source="guide")
    Flag.objects.bulk_create(
        Flag(engagement=project, held=a, saved=b, kind="duplicate") for a, b in zip(held, saved, strict=True)
    )
    dismissed = [(each.assertion_id, 1) for each in hold(project, person, *notes, source=f"noise {count}")]
    discard_notes(engagement=project, actor=acting(person), items=dismissed)
    for each in save(project, person, *notes[:5]):
        retract_note(
            engagement=project, actor=acting(person), assertion_id=each.assertion_id, version=1, rationale="No."
        )
    Assertion.objects.update(review_by=timezone.localdate())
    return held[0].assertion.source_id


def test_every_list_makes_as_many_queries_for_500_notes_as_for_one(project, olga):
    web, api, source_id = signed_in(olga), api_as(olga), fill(project, olga, 1)
    room, source = reverse("memory:room", args=[project.id]), reverse("memory:source", args=[project.id, source_id])
    pages = [
        *(f"{room}?show={name}" for name in TABS),
        f"{room}?only=flagged",
        f"{room}?as_of=2999-01-01",
        source,
        f"{source}?show=saved",
    ]
    tails = [*(f"?state={name}" for name in LISTS), "?as_of=2999-01-01", "?due=true", "/changes?since=0", "/conflicts"]
    routes = [api_path(project, "/sources"), *(api_path(project, f"/assertions{tail}") for tail in tails)]

    def counts():
        found = {}
        for client, paths in ((web, pages), (api, routes)):
            for path in paths:
                with CaptureQueriesContext(connection) as queries:
                    assert client.get(path).status_code == 200
                found[path] = len(queries)
        return found

    few = counts()
    fill(project, olga, 499)
    assert counts() == few
