import pytest
from django.urls import reverse

from loomworks.accounts.actors import as_companion
from loomworks.errors import Conflict, Forbidden
from loomworks.record.models import Event
from loomworks.teams.briefs.decisions import amend_brief, finalise_brief, start_project, waive_finding
from loomworks.teams.briefs.models import Finding
from loomworks.teams.briefs.parts import PARTS
from loomworks.teams.briefs.selectors import read_brief
from loomworks.teams.briefs.verify import verify
from tests.support import acting, api_as, api_path, outside_agent, run_jobs, signed_in

CLEAR = {name: part.example for name, part in PARTS.items()}


@pytest.fixture
def candidate(olga):
    """Its audience is unclear and its voice is missing."""
    parts = CLEAR | {"audience": "Everyone", "voice": ""}
    return start_project(name="Move", actor=acting(olga), parts=parts, candidate=True)


def standing(project):
    return {finding.part: finding.state for finding in read_brief(engagement=project).findings}


def test_a_candidate_is_reviewed_settled_and_finalised(candidate, olga):
    api, finalise = api_as(olga), api_path(candidate, "/seed/finalise")
    assert api.post(finalise, {"version": 1}).json()["code"] == "review_pending"
    run_jobs()
    assert api.post(finalise, {"version": 1}).json()["code"] == "open_findings"

    seed = api.post(api_path(candidate, "/seed"), {"version": 1, "parts": {"audience": "The joiners"}}).json()
    [voice] = seed["findings"]
    waived = api.post(api_path(candidate, f"/seed/findings/{voice['id']}/waive"), {"rationale": "House style"}).json()
    assert (waived["state"], waived["rationale"]) == ("waived", "House style")
    run_jobs()
    assert standing(candidate) == {"voice": "waived"}
    assert api.post(finalise, {"version": 1}).json()["code"] == "stale_version"
    assert api.post(finalise, {"version": 2}).status_code == api.post(finalise, {"version": 2}).status_code == 200

    assert api.get(api_path(candidate)).json()["state"] == "active"
    assert Event.objects.filter(kind="seed.finalised").count() == 1
    assert Finding.objects.get(part="audience").state == "addressed"
    assert list(verify(candidate)) == []


def test_the_reviewer_is_an_agent_that_answers_to_the_author(candidate, olga):
    run_jobs()
    raised = Event.objects.filter(kind="seed_finding.raised", session_id__isnull=False)
    assert list(raised.values_list("actor_kind", "responsible")) == [("agent", olga.id)] * 2


def test_waiving_the_rest_records_each_waiver(candidate, olga):
    run_jobs()
    finalise_brief(engagement=candidate, actor=acting(olga), version=1, waive_rest=True)
    assert standing(candidate) == {"audience": "waived", "voice": "waived"}
    assert list(verify(candidate)) == []


def test_a_waiver_lapses_when_its_part_changes(candidate, olga):
    run_jobs()
    finalise_brief(engagement=candidate, actor=acting(olga), version=1, waive_rest=True)
    amend_brief(engagement=candidate, actor=acting(olga), parts={"voice": "tbd", "success": ""}, version=1)
    run_jobs()
    assert standing(candidate) == {"audience": "waived", "voice": "open", "success": "open"}
    assert list(verify(candidate)) == []


def test_a_late_review_does_not_question_words_that_are_gone(candidate, olga):
    amend_brief(engagement=candidate, actor=acting(olga), parts=CLEAR, version=1)
    run_jobs()
    assert standing(candidate) == {}


def test_every_version_is_kept_and_a_stale_or_empty_amendment_adds_none(candidate, olga):
    for _ in range(2):
        amend_brief(engagement=candidate, actor=acting(olga), parts={"audience": "The joiners"}, version=1)
    with pytest.raises(Conflict):
        amend_brief(engagement=candidate, actor=acting(olga), parts={"audience": "The landlord"}, version=1)
    versions = api_as(olga).get(api_path(candidate, "/seed/versions")).json()["results"]
    assert [(each["version"], each["parts"]["audience"]) for each in versions] == [(2, "The joiners"), (1, "Everyone")]
    assert "Everyone" in signed_in(olga).get(reverse("briefs:history", args=[candidate.id])).text


def test_only_a_person_amends_waives_or_finalises(candidate, olga):
    run_jobs()
    for actor in (as_companion(olga), outside_agent(candidate, olga)):
        with pytest.raises(Forbidden):
            amend_brief(engagement=candidate, actor=actor, parts={"voice": "Loud"}, version=1)
        with pytest.raises(Forbidden):
            waive_finding(engagement=candidate, actor=actor, finding_id=Finding.objects.first().id)
        with pytest.raises(Forbidden):
            finalise_brief(engagement=candidate, actor=actor, version=1, waive_rest=True)


def test_a_contributor_reads_the_brief_and_an_outsider_does_not(project, carl, otto):
    assert api_as(carl).get(api_path(project, "/seed")).json()["version"] == 0
    assert api_as(carl).post(api_path(project, "/seed"), {"version": 0, "parts": {}}).status_code == 403
    assert "Save the brief" not in signed_in(carl).get(reverse("briefs:brief", args=[project.id])).text
    assert api_as(otto).get(api_path(project, "/seed")).status_code == 404


def test_finalising_on_the_page_never_drops_unsaved_words(candidate, olga):
    form = {"version": 1, "waive_rest": "on", "voice": "Warm"}
    assert "not saved" in signed_in(olga).post(reverse("briefs:finalise", args=[candidate.id]), form).text


def test_the_model_adds_only_doubts_about_words_that_are_there(fake_model, candidate):
    doubts = [
        {"part": "Purpose", "quotation": "the harbour unit", "question": "Which unit is meant?"},
        {"part": "success", "quotation": "words it made up", "question": "Why?"},
        {"part": "budget", "quotation": "£40,000", "question": "Is tax included?"},
    ]
    fake_model.reply({"doubts": doubts})
    run_jobs()
    assert list(standing(candidate)) == ["purpose", "audience", "voice"]


def test_when_the_model_fails_the_rules_review_and_the_page_says_so(fake_model, candidate, olga):
    fake_model.reply("not JSON")
    run_jobs()
    assert list(standing(candidate)) == ["audience", "voice"]
    assert "Only the built-in rules" in signed_in(olga).get(reverse("briefs:brief", args=[candidate.id])).text


def test_verify_notices_a_finding_that_nobody_waived(candidate):
    run_jobs()
    Finding.objects.filter(part="voice").update(state="waived")
    assert "state of brief finding" in str(next(verify(candidate)))
