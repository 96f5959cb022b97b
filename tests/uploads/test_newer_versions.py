from loomworks.jobs.runner import run_job
from loomworks.record.verification import verify_engagement
from rooms.memory.actions import revise_note
from rooms.memory.decisions import discard_note
from rooms.memory.models import How
from rooms.memory.selectors import held_versions, standing_versions
from rooms.memory.uploads import holding
from tests.support import acting
from tests.uploads.steps import held, receive, save_all, upload

PLAN = "# Plan\n\nLaunch is in March.\n\nAna leads design.\n\nThe pier is closed.\n"


def test_only_what_changed_is_held_and_nothing_saved_moves(project, olga):
    upload(project, olga, "plan.md", PLAN)
    saved = [version.content for version in save_all(project, olga)]
    newer = upload(project, olga, "plan.md", "# Plan\n\nTickets cost £5.\n\nLaunch is in June.\n\nAna leads design.")
    assert (newer.number, newer.counts) == (2, {"new": 1, "changed": 1, "unchanged": 1, "removed": 1})
    assert [(v.display_number, v.number, v.content, v.assertion.place) for v in held_versions(project)] == [
        (1, 2, "Launch is in June.", 2),
        (4, 1, "Tickets cost £5.", 1),
    ]
    assert [version.content for version in standing_versions(project)] == saved
    assert verify_engagement(project).problem is None


def test_a_passage_that_was_dismissed_does_not_come_back(project, olga):
    first = upload(project, olga, "plan.md", PLAN)
    discard_note(engagement=project, actor=acting(olga), assertion_id=held_versions(project)[0].assertion_id, version=1)
    assert upload(project, olga, "plan v2.md", PLAN.replace("Plan", "Plan, again"), replaces=first.id).held == 0


def test_a_change_that_is_changed_back_is_held_again(project, olga):
    for text in (PLAN, PLAN.replace("March", "June")):
        upload(project, olga, "plan.md", text)
        save_all(project, olga)
    upload(project, olga, "plan.md", PLAN)
    assert held(project) == ["Launch is in March."]


def test_a_persons_waiting_edit_is_never_replaced(project, olga):
    upload(project, olga, "plan.md", PLAN)
    note = save_all(project, olga)[0].assertion
    revise_note(engagement=project, actor=acting(olga), assertion=note, version=1, content="In April.", how=How.TYPED)
    upload(project, olga, "plan.md", PLAN.replace("March", "June"))
    assert held(project) == ["In April.", "Launch is in June."]


def test_a_row_revises_only_the_row_with_the_same_first_cell(project, olga):
    upload(project, olga, "team.csv", "Name,Role,Site\nAna,Lead,Pier\nBen,Cook,Pier\n")
    save_all(project, olga)
    upload(project, olga, "team.csv", "Name,Role,Site\nAna,Lead,Quay\nCleo,Cook,Pier\n")
    assert [(v.display_number, v.layout.get("form")) for v in held_versions(project)] == [(1, "row"), (3, "row")]


def test_a_passage_that_moves_to_another_section_has_changed(project, olga):
    upload(project, olga, "a.md", "# Agreed\n\nFireworks.\n\nMusic.\n\n# Rejected\n\nDrones.")
    save_all(project, olga)
    upload(project, olga, "a.md", "# Agreed\n\nMusic.\n\n# Rejected\n\nDrones.\n\nFireworks.")
    assert [(v.assertion.heading, v.content) for v in held_versions(project)] == [(["Rejected"], "Fireworks.")]


def test_two_versions_read_at_once_make_no_duplicates(project, olga, monkeypatch):
    older, newer = (receive(project, olga, "plan.md", PLAN) for _ in range(2))
    plan, rival = holding._plan, iter([older])

    def overlapping(*args):
        steps = plan(*args)
        for each in rival:
            run_job(each.job_id)
        return steps

    monkeypatch.setattr(holding, "_plan", overlapping)
    run_job(newer.job_id)
    assert len(held(project)) == 3


def test_an_older_version_that_is_read_late_proposes_nothing(project, olga):
    older = receive(project, olga, "plan.md", PLAN)
    run_job(receive(project, olga, "plan.md", PLAN.replace("March", "June")).job_id)
    run_job(older.job_id)
    assert held(project)[0] == "Launch is in June."
