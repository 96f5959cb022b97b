from uuid import uuid4

import pytest
from django.urls import reverse

from loomworks.jobs.actions import enqueue
from loomworks.jobs.run import JobRun
from loomworks.jobs.runner import claim
from loomworks.record.models import Event
from loomworks.record.verification import verify_engagement
from loomworks.teams.briefs.decisions import amend_brief
from loomworks.teams.briefs.selectors import read_brief
from rooms.considerations import jobs
from rooms.considerations.decisions import close_consideration
from rooms.considerations.models import Consideration
from tests.support import acting, api_as, api_path, hold, run_jobs, save, signed_in, withdraw

BUDGET = "The budget must stay under €50,000."
OVER = "The total cost is €62,000."


def constrain(project, person, constraints):
    version = read_brief(engagement=project).version
    amend_brief(engagement=project, actor=acting(person), parts={"constraints": constraints}, version=version)


@pytest.fixture(autouse=True)
def brief(project, olga):
    constrain(project, olga, BUDGET)


def test_a_saved_note_that_breaks_a_constraint_raises_one_question_and_stays_saved(project, olga):
    hold(project, olga, "The total cost is €99,000.")
    note, _ = save(project, olga, OVER, "Flags cost €300.")
    run_jobs("check_drift")
    raised = Consideration.objects.get()
    assert (raised.note, raised.constraint.body, raised.author_name) == (note, BUDGET, "Drift watcher, for Olga")
    assert (raised.state, raised.note.state) == ("open", "committed")
    assert verify_engagement(project).problem is None


def test_a_new_constraint_reaches_old_notes_and_a_closed_question_is_not_asked_again(project, olga):
    save(project, olga, OVER, "We will fly drones.")
    run_jobs("check_drift")
    first = Consideration.objects.get()
    close_consideration(engagement=project, actor=acting(olga), consideration_id=first.id, version=1)
    constrain(project, olga, f"{BUDGET}\nNo drones.")
    run_jobs("check_drift")
    assert [each.constraint.body for each in Consideration.objects.order_by("number")] == [BUDGET, "No drones."]


def test_breaches_past_a_constraints_share_are_counted_and_raised_when_there_is_room(project, olga, monkeypatch):
    monkeypatch.setattr(jobs, "OPEN_PER_CONSTRAINT", 2)
    notes = save(project, olga, *[OVER] * 5)
    run_jobs("check_drift")
    withdraw(notes[2], olga)
    assert "2 more saved notes" in signed_in(olga).get(reverse("considerations:list", args=[project.id])).text
    first, _ = Consideration.objects.order_by("number")
    close_consideration(engagement=project, actor=acting(olga), consideration_id=first.id, version=1)
    run_jobs("check_drift")
    raised = Consideration.objects.order_by("number")
    assert [each.note for each in raised] == [notes[0], notes[1], notes[3]]
    assert raised[2].detail.body == "€62,000 is more than €50,000."
    waiting = api_as(olga).get(api_path(project, "/waiting-breaches")).json()["results"]
    assert [each["display_number"] for each in waiting] == [5]


def test_notes_are_checked_again_once_the_model_is_here(project, olga, settings, entailer):
    settings.ENTAILMENT_MODEL = "off"
    constrain(project, olga, "No drones.")
    save(project, olga, "We will fly drones.")
    run_jobs("check_drift")
    assert not Consideration.objects.exists()
    settings.ENTAILMENT_MODEL = "default"
    jobs.queue_partial_drift()
    run_jobs("check_drift")
    assert Consideration.objects.count() == 1


def test_the_model_must_quote_the_note(project, olga, fake_model):
    save(project, olga, "We will spend whatever it takes.", "Flags are blue.")
    claims = [(1, 1, "whatever it takes"), (2, 1, "flags are costly"), (7, 1, "Flags"), (2, 4, "Flags")]
    fake_model.reply({"breaches": [{"text_number": t, "constraint_number": c, "quotation": q} for t, c, q in claims]})
    run_jobs("check_drift")
    assert Consideration.objects.get().detail.body == "The model points to “whatever it takes”."


def test_the_rules_stand_when_the_model_fails(project, olga, fake_model):
    save(project, olga, OVER)
    fake_model.always("not JSON")
    run_jobs("check_drift")
    assert Consideration.objects.count() == 1


def test_a_draft_raises_only_what_its_notes_have_not(project, olga):
    over, other = save(project, olga, OVER, "Flags are blue.")
    run_jobs("check_drift")
    cause = Event.objects.filter(engagement=project).latest("position")
    run, shape_id = JobRun(claim(enqueue(kind="produce_shape", cause=cause, label="Drafting").id)), uuid4()
    blocks = [(OVER, [over.id]), ("Flags cost €70,000.", [other.id]), ("Poles cost €80,000.", [other.id])]
    for _ in range(2):
        jobs.check_draft(run, shape_id=shape_id, shape_url="/draft", label="draft D1", blocks=blocks)
    assert "Flags cost €70,000." in Consideration.objects.get(shape_id=shape_id).detail.body
