import pytest

from loomworks.errors import Conflict
from loomworks.jobs.runner import run_job
from loomworks.record.verification import verify_engagement
from rooms.memory.actions import revise_note, take_back
from rooms.memory.decisions import discard_note, discard_notes
from rooms.memory.models import How
from rooms.memory.selectors import held_versions, standing_versions
from rooms.memory.uploads import holding
from tests.support import acting, api_as, api_path, outside_agent, run_jobs, signed_in, withdraw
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


def test_the_offer_to_withdraw_goes_once_it_is_taken_up(project, olga):
    kept = "The gates open at nine.\n\nThe bar is in the shed.\n\nDogs stay on a lead."
    upload(project, olga, "plan.txt", f"{kept}\n\nParking is free.")
    *_, parking = save_all(project, olga)
    page, url = signed_in(olga), upload(project, olga, "plan.txt", kept).get_absolute_url()
    assert "See what to withdraw" in page.get(url).text
    withdraw(parking, olga)
    assert "See what to withdraw" not in page.get(url).text
    assert "Nothing here is left to withdraw" in page.get(url, {"change": "removed"}).text


def test_a_passage_that_was_dismissed_does_not_come_back(project, olga):
    first = upload(project, olga, "plan.md", PLAN)
    discard_note(engagement=project, actor=acting(olga), assertion_id=held_versions(project)[0].assertion_id, version=1)
    upload(project, olga, "plan v2.md", PLAN.replace("Plan", "Plan, again"), replaces=first.id)
    assert held(project) == ["Ana leads design.", "The pier is closed."]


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


def test_a_row_revises_only_the_row_with_the_same_name(project, olga):
    upload(project, olga, "team.csv", "Name,Role,Site\nAna,Lead,Pier\nBen,Cook,Pier\n")
    save_all(project, olga)
    upload(project, olga, "team.csv", "Name,Role,Site\nAna,Lead,Quay\nCleo,Cook,Pier\n")
    assert [(v.display_number, v.layout.get("form")) for v in held_versions(project)] == [(1, "row"), (3, "row")]


def test_a_passage_that_moves_to_another_section_has_changed(project, olga):
    upload(project, olga, "a.md", "# Agreed\n\nFireworks.\n\nMusic.\n\n# Rejected\n\nDrones.")
    save_all(project, olga)
    upload(project, olga, "a.md", "# Agreed\n\nMusic.\n\n# Rejected\n\nDrones.\n\nFireworks.")
    assert [(v.display_number, v.heading) for v in held_versions(project)] == [(1, ["Rejected"])]


def test_two_versions_read_at_once_make_no_duplicates(project, olga, monkeypatch):
    older, newer = (receive(project, olga, "plan.md", PLAN) for _ in range(2))
    plan, rival = holding.plan_steps, iter([older])

    def overlapping(*args):
        steps = plan(*args)
        for each in rival:
            run_job(each.job_id)
        return steps

    monkeypatch.setattr(holding, "plan_steps", overlapping)
    run_job(newer.job_id)
    assert len(held(project)) == 3


def test_an_older_version_that_is_read_late_proposes_nothing(project, olga):
    older = receive(project, olga, "plan.md", PLAN)
    run_job(receive(project, olga, "plan.md", PLAN.replace("March", "June")).job_id)
    run_job(older.job_id)
    assert held(project)[0] == "Launch is in June."


@pytest.mark.parametrize("line", ["# Entries close on {} May", "# Show\n\n**Entries close on {} May**"])
def test_a_changed_heading_is_a_held_change_to_the_notes_under_it(project, olga, line):
    def saved():
        return [" ".join([*v.assertion.heading, v.content]) for v in standing_versions(project)]

    text = line + "\n\nBring your own jar.\n\nJudging is blind."
    upload(project, olga, "show.md", text.format(14))
    count = len(save_all(project, olga))
    newer = upload(project, olga, "show.md", text.format(28))
    assert (newer.number, set(newer.counts) - {"unchanged"}) == (2, {"changed"})
    assert "28 May" not in str(saved())
    assert "<ins>28</ins>" in signed_in(olga).get(f"/projects/{project.id}/sources/{newer.source_id}").text
    save_all(project, olga)
    assert (len(saved()), "28 May" in str(saved()), "14 May" in str(saved())) == (count, True, False)
    assert verify_engagement(project).problem is None


def test_a_held_note_that_the_next_version_drops_is_taken_back_and_can_return(project, olga):
    upload(project, olga, "plan.md", PLAN)
    newer = upload(project, olga, "plan.md", PLAN.replace("The pier is closed.", ""))
    assert newer.counts == {"unchanged": 2, "lapsed": 1}
    assert [version.content for version in save_all(project, olga)] == ["Launch is in March.", "Ana leads design."]
    upload(project, olga, "plan.md", PLAN)
    assert held(project) == ["The pier is closed."]
    assert verify_engagement(project).problem is None


@pytest.mark.parametrize("third", [PLAN, PLAN.replace("Launch is in March.", "")])
def test_a_held_change_that_the_next_version_drops_is_taken_back(project, olga, third):
    upload(project, olga, "plan.md", PLAN)
    save_all(project, olga)
    for text in (PLAN.replace("March", "June"), third):
        upload(project, olga, "plan.md", text)
    assert (held(project), standing_versions(project)[0].content) == ([], "Launch is in March.")


def test_only_the_reader_that_held_a_note_takes_it_back(project, olga):
    upload(project, olga, "plan.md", PLAN)
    with pytest.raises(Conflict):
        take_back(engagement=project, actor=outside_agent(project, olga), versions=list(held_versions(project)))


@pytest.mark.parametrize(("dismissed", "way"), [(3, "upload"), (3, "route"), (1, "route")])
def test_what_was_dismissed_can_be_held_again(project, olga, dismissed, way):
    first = upload(project, olga, "plan.md", PLAN)
    before, items = held(project), [(version.assertion_id, 1) for version in held_versions(project)]
    discard_notes(engagement=project, actor=acting(olga), items=items[-dismissed:])
    assert f"{dismissed} of this file’s notes" in signed_in(olga).get(first.get_absolute_url()).text
    if way == "upload":
        upload(project, olga, "plan.md", PLAN)
    else:
        assert api_as(olga).post(api_path(project, f"/uploads/{first.id}/hold-again")).status_code == 202
        run_jobs("read_upload")
    assert held(project) == before
    assert upload(project, olga, "plan.md", PLAN).held == 0
    assert verify_engagement(project).problem is None
