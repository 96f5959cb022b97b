"""How far an erasure goes: to every copy, and to nothing that only shares a common word."""

import sqlite3
from types import SimpleNamespace

import pytest
from django.db import connection

from loomworks.engagements.models import Engagement
from loomworks.jobs.models import Job
from loomworks.record.verification import verify_engagement
from loomworks.teams.briefs.decisions import amend_brief
from loomworks.teams.briefs.selectors import read_brief
from rooms.memory.decisions import retract_note
from rooms.memory.room.decisions import move_note
from rooms.shaping.models import ShapeType
from tests.archive.erasing import erase_note, erase_source
from tests.archive.lived_in import SECRET
from tests.archive.test_erasing import places_holding
from tests.rendering.producing import fresh, produce
from tests.support import acting, hold, run_jobs, save, signed_in
from tests.uploads.steps import upload


def set_purpose(project, person, purpose):
    version = read_brief(engagement=project).version
    amend_brief(engagement=project, actor=acting(person), parts={"purpose": purpose}, version=version)


def test_a_files_short_lines_take_nothing_else_with_them(project, olga):
    set_purpose(project, olga, "Decisions for the client, in 2026.")
    save(project, olga, "Decisions for 2026 go to the client.")
    artifact, kinds = produce(project, olga), list(ShapeType.objects.values())
    lines = hold(project, olga, "Decisions", "client", "2026", "a", SECRET, source="brief")
    erase_source(lines[0].assertion.source, olga, reason="The client asked.")
    assert read_brief(engagement=project).parts["purpose"] == "Decisions for the client, in 2026."
    assert list(ShapeType.objects.values()) == kinds and not fresh(artifact).erased
    assert Job.objects.get(kind="induct_seed").is_active


@pytest.mark.parametrize(
    ("note", "purpose", "goes"),
    [
        (SECRET, f"Mind that {SECRET.lower().rstrip('.')}, all of you.", True),
        (SECRET, SECRET.replace(" is ", "\nis "), True),
        ("swordfish", "Say Swordfish at the door.", False),
        ("The password is hunter2", "Try Hunter2 first.", True),
        ("Use sk_live_51Hq8Lm2Vv7", "It ends in x51hq8lm2vv7y.", True),
        ("Pay INV-2024-0117 by 2024-03-05T10:00Z", "INV-2024-0117 is due 2024-03-05T10:00Z.", False),
        ("一楼金库的密码是七七三一", "注意一楼金库的密码是七七三一不要外传", True),
        ("hunter2", "Ask hunter25 about it.", False),
        ("test", "The latest test.", False),
    ],
)
def test_a_retyped_copy_is_found_by_whole_words(project, olga, note, purpose, goes):
    set_purpose(project, olga, purpose)
    erase_note(hold(project, olga, note)[0], olga)
    assert (read_brief(engagement=project).parts["purpose"] != purpose) == goes


def test_a_reason_that_quotes_the_note_goes_too(project, olga):
    old, secret = save(project, olga, "The vault has no password.", SECRET)
    retract_note(engagement=project, actor=acting(olga), assertion_id=old.assertion_id, version=1, rationale=SECRET)
    erase_note(secret, olga)
    assert not places_holding("zanzibarquartz") and verify_engagement(project).is_whole


def test_a_file_loses_the_name_of_each_of_its_versions(project, olga):
    first = upload(project, olga, "minutes.md", "The marquee is hired.")
    upload(project, olga, "takeover-of-quillon.md", "The marquee is bought.", replaces=first.id)
    erase_source(first.source, olga)
    assert not places_holding("quillon")


def test_the_page_points_to_the_other_end_of_a_move(project, olga, carl):
    (said,) = hold(project, olga, SECRET)
    moved = move_note(
        engagement=project, actor=acting(olga), assertion_id=said.assertion_id, version=1, target_id=olga.space.id
    )
    pages = [f"/projects/{each.engagement_id}/erase/notes/{each.assertion_id}" for each in (said, moved)]
    assert pages[1] in signed_in(olga).get(pages[0]).text and pages[0] in signed_in(olga).get(pages[1]).text

    project.memberships.filter(person=carl).update(designation="operator")
    to_carl = signed_in(carl).get(pages[0]).text
    assert "out of your reach" in to_carl and str(olga.space.id) not in to_carl


def test_sqlites_log_is_emptied_once_a_long_read_has_ended(transactional_db, project, olga, monkeypatch):
    (note,) = hold(project, olga, SECRET)
    if connection.vendor == "sqlite":
        backup = sqlite3.connect(connection.settings_dict["NAME"])
        backup.execute("BEGIN").execute("SELECT count(*) FROM record_text").fetchone()
        monkeypatch.setattr("rooms.archive.jobs.time", SimpleNamespace(sleep=lambda seconds: backup.close()))
        monkeypatch.setattr("rooms.archive.jobs.LOG_WAIT_MS", 1)
    erase_note(note, olga)
    run_jobs("purge_erased")
    assert not places_holding("zanzibarquartz")


def test_verify_notices_a_project_that_was_closed_with_no_erasure(project):
    Engagement.objects.filter(id=project.id).update(erased_at=project.created_at, name="Another")
    assert "erased" in str(verify_engagement(project).problem)
