"""A large erasure and an import are many short transactions, and may be stopped between any two of them."""

import io
import sqlite3
from contextlib import suppress
from datetime import timedelta

import pytest
from django.apps import apps
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from loomworks.engagements.models import Engagement
from loomworks.errors import Refusal
from loomworks.jobs.models import Job
from loomworks.jobs.sweep import resend_stalled_jobs
from loomworks.record import pacing
from loomworks.record.access import projects_of
from loomworks.record.events import ERASURE_STEP
from loomworks.record.log import append_event
from loomworks.record.models import Arrival, Event, PendingErasure, Text
from loomworks.record.verification import verify_engagement
from rooms.archive import arrivals, loading
from rooms.archive.decisions.importing import import_project
from rooms.archive.erasure import preview, steps
from rooms.archive.jobs import resume_erasures
from rooms.memory.selectors import standing_versions
from tests.archive.erasing import erase_project, erase_source
from tests.archive.test_erasing import places_holding
from tests.archive.test_erasing_reach import set_purpose
from tests.archive.test_moving import archive_of, packed, swap
from tests.support import acting, api_as, api_path, at_once, hold, run_jobs, save

KEY = "ghp_16C7e42F292c6912"


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True)
def small_steps(monkeypatch):
    monkeypatch.setattr(preview, "NOTES_AT_ONCE", 5)
    monkeypatch.setattr(pacing, "FIRST_BATCH", 5)
    monkeypatch.setattr(pacing, "LARGEST_BATCH", 5)
    monkeypatch.setattr(pacing, "PAUSE_SECONDS", 0)


@pytest.fixture
def stock(project, olga):
    """A file of twelve rows, one of which has a key that is also in a note that stays."""
    rows = save(project, olga, *(f"Crate {n} holds zircon lamps." for n in range(11)), KEY, source="stock")
    save(project, olga, f"Deploy with {KEY}.")
    return rows[0].assertion.source


def between_steps(monkeypatch, module, happening):
    """Makes something happen after each batch that the module paces."""

    def interrupted(items):
        for batch in pacing.paced(items):
            yield batch
            happening()

    monkeypatch.setattr(module, "paced", interrupted)


def kill():
    raise Killed


def start_again():
    Job.objects.filter(state="running").update(lease_expires_at=timezone.now() - timedelta(seconds=1))
    resend_stalled_jobs()


def row_counts():
    return {model: model._base_manager.count() for model in apps.get_models()}


def test_a_large_erasure_hides_its_notes_at_once_and_a_job_does_the_rest(project, olga, stock):
    reply = erase_source(stock, olga)
    assert not reply["finished"] and standing_versions(project).count() == 1
    for path in ("/search?q=zircon", "/assertions?state=retracted", "/export/notes/csv"):
        assert b"zircon lamps" not in api_as(olga).get(api_path(project, path)).getvalue()
    assert api_as(olga).get(api_path(project, "/export")).status_code == 409
    assert verify_engagement(project).problem is None
    run_jobs()
    assert api_as(olga).get(api_path(project, f"/jobs/{reply['job_id']}")).json()["state"] == "done"
    assert not places_holding("zircon") and not places_holding(KEY.lower())
    assert verify_engagement(project).problem is None


@pytest.mark.parametrize("what", ["source", "project"])
def test_an_erasure_that_is_killed_after_every_step_stays_whole_and_finishes(project, olga, stock, monkeypatch, what):
    deaths = []

    def die_at_a_new_place():
        place = (Text.objects.filter(salt="").count(), Text.objects.filter(body__contains=KEY).count())
        if place not in deaths:
            deaths.append(place)
            kill()

    between_steps(monkeypatch, steps, die_at_a_new_place)
    monkeypatch.setattr(pacing, "LARGEST_BATCH", 50)
    with pytest.raises(Killed):
        erase_source(stock, olga) if what == "source" else (erase_project(project, olga), run_jobs("finish_erasure"))
    while PendingErasure.objects.exists():
        assert verify_engagement(project).problem is None
        start_again()
        Job.objects.update(attempts=0)
        with suppress(Killed):
            run_jobs("finish_erasure")
    assert len(deaths) > 1 and not places_holding("zircon") and not places_holding(KEY.lower())
    assert verify_engagement(project).problem is None


def test_words_repeated_while_the_erasure_runs_go_too(project, olga, stock, monkeypatch):
    erase_source(stock, olga)
    writes = iter([lambda: set_purpose(project, olga, f"Replace {KEY}.")])
    between_steps(monkeypatch, steps, lambda: next(writes, lambda: None)())
    run_jobs("finish_erasure")
    assert next(writes, None) is None and not places_holding(KEY.lower())


def test_a_failed_erasure_is_taken_up_again_unasked(project, olga, stock):
    erase_project(project, olga)
    Job.objects.filter(kind="finish_erasure").update(state="failed", finished_at=timezone.now() - timedelta(hours=1))
    resume_erasures()
    run_jobs()
    assert not places_holding("zircon")


def test_verify_refuses_a_step_that_no_person_decided(project, olga):
    data = {"of": project.id, "everything": False, "texts": [], "rewritten": {}, "files": []}
    with transaction.atomic():
        append_event(engagement=project, actor=acting(olga), kind=ERASURE_STEP, subject_id=project.id, data=data)
    assert "nobody decided" in str(verify_engagement(project).problem)


def test_no_query_grows_with_the_number_of_notes(project, olga, monkeypatch):
    """With the limit and the chunks both scaled down, so that the test needs hundreds of notes and not 33,000."""
    if connection.vendor != "sqlite":
        return
    rows = save(project, olga, *(f"Crate {n} holds zircon lamps." for n in range(300)), source="stock")
    monkeypatch.setattr(steps.chunks, "__defaults__", (50,))
    monkeypatch.setattr(pacing, "LARGEST_BATCH", 50)
    usual = connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 150)
    try:
        path = api_path(project, f"/sources/{rows[0].assertion.source_id}/erase/preview")
        assert api_as(olga).post(path).json()["notes"] == 300
        erase_source(rows[0].assertion.source, olga)
        run_jobs("finish_erasure")
        assert not places_holding("zircon")
        erase_project(project, olga)
        run_jobs("finish_erasure")
    finally:
        connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, usual)
    assert not PendingErasure.objects.exists() and verify_engagement(project).problem is None


def test_an_erased_projects_archive_is_refused_with_what_to_do(project, olga):
    archive = archive_of(project)
    erase_project(project, olga)
    with pytest.raises(Refusal, match=r"was erased from this installation on \d+ \w+ \d{4}.*another installation"):
        import_project(archive=io.BytesIO(archive), actor=acting(olga))


def test_others_write_during_an_import_and_nobody_sees_it_until_it_is_whole(
    transactional_db, foreign, project, olga, otto, monkeypatch
):
    def meanwhile():
        (written,) = at_once(lambda: hold(project, olga, "Written meanwhile."))  # On a connection of its own.
        seen.append((len(written), projects_of(otto).count()))

    seen = []
    between_steps(monkeypatch, loading, meanwhile)
    verify = verify_engagement
    monkeypatch.setattr("rooms.archive.decisions.importing.verify_engagement", lambda it: meanwhile() or verify(it))
    imported = import_project(archive=io.BytesIO(packed(foreign)), actor=acting(otto))
    assert len(seen) > 5 and set(seen) == {(1, 0)} and list(projects_of(otto)) == [imported]
    with pytest.raises(DatabaseError, match="cannot be changed"):
        Event.objects.filter(engagement=imported).order_by("-position")[:1].get().delete()


def test_a_refused_import_leaves_no_row(transactional_db, foreign, otto):
    before, forged = row_counts(), swap(foreign, "tables/record.text.jsonl", "Hall B", "Hall Z")
    with pytest.raises(Refusal, match="not whole"):
        import_project(archive=io.BytesIO(packed(forged)), actor=acting(otto))
    assert row_counts() == before


@pytest.mark.parametrize("then", ["tried again", "abandoned"])
def test_a_killed_import_makes_way(foreign, otto, monkeypatch, then):
    before = row_counts()
    with monkeypatch.context() as dying, pytest.raises(Killed):
        dying.setattr("rooms.archive.decisions.importing.verify_engagement", lambda engagement: kill())
        import_project(archive=io.BytesIO(packed(foreign)), actor=acting(otto))
    arrivals.discard_abandoned()
    assert Engagement.objects.filter(arrival__isnull=False).exists() and not projects_of(otto)
    if then == "abandoned":
        Arrival.objects.update(started_at=timezone.now() - arrivals.ABANDONED_AFTER)
        arrivals.discard_abandoned()
        assert row_counts() == before
    else:
        assert verify_engagement(import_project(archive=io.BytesIO(packed(foreign)), actor=acting(otto))).is_whole
