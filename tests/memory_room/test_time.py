from contextlib import contextmanager
from datetime import date, datetime, timedelta
from unittest.mock import patch

import pytest
from django.urls import reverse
from django.utils import timezone

from loomworks.errors import Invalid
from loomworks.web.pages import PAGE_SIZE
from rooms.memory.decisions import revise_and_save
from rooms.memory.models import Assertion, How
from rooms.memory.moments import position_at
from rooms.memory.selectors import due_for_review
from rooms.memory.verify import verify
from tests.support import acting, api_as, api_path, save, signed_in, withdraw

YEAR = date.today().year + 2  # noqa: DTZ011 (The record's clock never runs backwards, so these events are in the future.)


@contextmanager
def clock_at(moment):
    with patch("django.utils.timezone.now", return_value=datetime.fromisoformat(moment)):
        yield


def in_zone(person, zone):
    person.time_zone = zone
    person.save()


def results(person, project, tail):
    return api_as(person).get(api_path(project, f"/assertions{tail}")).json()["results"]


def test_late_on_1_march_is_2_march_in_tokyo(project, olga, carl):
    with clock_at(f"{YEAR}-03-01T23:30Z"):
        save(project, olga, "Late news")
    in_zone(olga, "Asia/Tokyo")
    first, second = f"{YEAR}-03-01", f"{YEAR}-03-02"
    assert f">2 Mar {YEAR}<" in signed_in(olga).get(reverse("memory:room", args=[project.id])).text
    assert results(olga, project, "")[0]["committed_at"] == f"{second}T08:30:00+09:00"
    for person, counts in ((olga, [0, 1, 0, 1]), (carl, [1, 1, 1, 0])):
        queries = [
            f"?as_of={first}",
            f"?as_of={second}",
            *(f"/changes?since={day}&until={day}" for day in (first, second)),
        ]
        assert [len(results(person, project, query)) for query in queries] == counts


def test_a_time_is_local_unless_it_names_an_offset(project, olga):
    before = project.position
    with clock_at(f"{YEAR}-03-01T12:00Z"):
        save(project, olga, "Noon")
    with timezone.override("Asia/Tokyo"):
        moments = [f"{YEAR}-03-01T{clock}" for clock in ("20:59", "21:00", "12:00Z", "13:00 01:00")]
        assert [position_at(project, moment) for moment in moments] == [before, *[project.position] * 3]


@pytest.mark.parametrize("moment", ["soon", "2027-02-30", "0001-01-01", "9999-12-31", "-1", "99", "²", "9" * 30])
def test_a_moment_that_cannot_be_read_is_refused(project, olga, moment):
    with pytest.raises(Invalid, match="Give a date"):
        position_at(project, moment)
    page = signed_in(olga).get(reverse("memory:room", args=[project.id]), {"as_of": moment})
    assert (page.status_code, 'class="failed"' in page.text, 'class="empty"' in page.text) == (400, True, False)


def test_what_stood_then_and_what_changed_since(project, olga):
    launch, supplier, _ = save(project, olga, "Launch is in March", "Supplier is Acme", "Unchanged")
    then = project.position
    revise_and_save(
        engagement=project,
        actor=acting(olga),
        assertion=launch.assertion,
        version=1,
        content="Launch is in June",
        how=How.TYPED,
    )
    withdraw(supplier, olga)
    _, fleeting = save(project, olga, "New", "Came and went")
    withdraw(fleeting, olga)

    assert [note["content"] for note in results(olga, project, f"?as_of={then}")] == [
        "Launch is in March",
        "Supplier is Acme",
        "Unchanged",
    ]
    changes = [
        (change["kind"], *(change[side] and change[side]["content"] for side in ("before", "after")))
        for change in results(olga, project, f"/changes?since={then}")
    ]
    assert changes == [
        ("retracted", "Supplier is Acme", None),
        ("added", None, "New"),
        ("revised", "Launch is in March", "Launch is in June"),
    ]
    second = api_as(olga).get(api_path(project, f"/assertions/changes?since={then}&limit=1&offset=1")).json()
    assert (second["count"], [change["kind"] for change in second["results"]]) == (3, ["added"])
    page = signed_in(olga).get(reverse("memory:room", args=[project.id]), {"show": "changes", "since": then}).text
    assert "<del>March</del><ins>June</ins>" in page and "<del>Supplier is Acme</del>" in page


def test_a_review_date_brings_a_note_back_until_it_is_kept_or_withdrawn(project, olga):
    api, today = api_as(olga), timezone.localdate()
    kept, gone, later = save(project, olga, "Kept", "Gone", "Later")
    for note, day in ((kept, today), (gone, today - timedelta(days=3)), (later, today + timedelta(days=1))):
        api.post(api_path(project, f"/assertions/{note.assertion_id}/review-by"), {"review_by": day})
    assert [note["content"] for note in results(olga, project, "?due=true")] == ["Gone", "Kept"]

    keep = api_path(project, f"/assertions/{kept.assertion_id}/keep")
    assert api.post(keep, {"version": 2}).status_code == 409
    assert api.post(keep, {"version": 1, "review_by": today}).status_code == 400
    assert api.post(keep, {"version": 1}).json()["review_by"] is None
    withdraw(gone, olga)
    assert not due_for_review([project]).exists()
    assert list(verify(project)) == []


def test_next_skips_no_note_that_is_due_after_some_are_answered(project, olga):
    notes = save(project, olga, *(f"Note {number}" for number in range(PAGE_SIZE + 2)))
    Assertion.objects.update(review_by=timezone.localdate() - timedelta(days=1))
    Assertion.objects.filter(id=notes[0].assertion_id).update(review_by=timezone.localdate())
    client = signed_in(olga)
    first = client.get(reverse("memory:room", args=[project.id]), {"show": "due"}).context["page"]
    withdraw(first.rows[0], olga)
    assert client.get(first.next_url).context["page"].rows == [notes[-1], notes[0]]
