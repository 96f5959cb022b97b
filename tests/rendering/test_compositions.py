import pytest

from rooms.rendering.decisions.declaring import change_render_type
from rooms.rendering.selectors import needing_attention, waiting_compositions
from tests.rendering.producing import confirm, fresh, problems, produce
from tests.shaping.drafting import draft, produced
from tests.support import acting, api_as, api_path, run_jobs, save, signed_in


@pytest.fixture(autouse=True)
def reviewed(project, olga, notes, handbook_type):
    change_render_type(engagement=project, actor=acting(olga), render_type_id=handbook_type.id, reviewed=True)


@pytest.fixture
def waiting(project, olga):
    save(project, olga, "The budget is TBD.")
    return produce(project, olga).composition


def answer(client, composition, verb, **body):
    return client.post(api_path(composition.engagement, f"/compositions/{composition.id}/{verb}"), body)


def test_a_review_with_no_findings_waits_for_nobody(project, olga):
    composition = produce(project, olga).composition
    assert composition.state == "passed"
    assert answer(api_as(olga), composition, "revise").status_code == 409


def test_findings_wait_for_a_person_who_may_decide(project, olga, dana, waiting):
    assert "The budget is TBD." in [each["quotation"] for each in waiting.findings]
    assert list(waiting_compositions([project])) == [waiting]
    assert not needing_attention([project])
    page = signed_in(olga).get(f"/projects/{project.id}/rendering/artifacts/{waiting.render_id}").text
    assert "This looks unfinished." in page
    for client in (api_as(dana), api_as(olga, can_decide=False)):
        assert [answer(client, waiting, verb).status_code for verb in ("accept", "revise")] == [403, 403]


def test_accepting_keeps_the_artifact_and_ends_the_matter(project, olga, waiting):
    api = api_as(olga)
    assert [answer(api, waiting, verb).status_code for verb in ("accept", "accept", "revise")] == [200, 200, 409]
    assert fresh(waiting.render).state == "produced"
    assert not waiting_compositions([project])
    assert problems(project) == []


def test_revising_retires_the_artifact_and_makes_one_draft_for_a_person_to_confirm(project, olga, waiting):
    first, again = (answer(api_as(olga), waiting, "revise", rationale="Leave out the budget.").json() for _ in range(2))
    assert first == again
    render = fresh(waiting.render)
    revision = produced(render.composition.revision)
    assert (render.state, revision.is_pending, revision.feedback.body) == ("retired", True, "Leave out the budget.")
    assert problems(project) == []


def test_a_models_finding_counts_only_if_it_quotes_the_document(project, olga, request):
    shape = draft(project, olga)
    real, invented = ({"problem": "Which noon?", "quotation": words} for words in ("opens at noon", "opens at dawn"))
    request.getfixturevalue("fake_model").reply({"findings": [real, invented]})
    render = confirm(shape, olga)
    run_jobs("produce_render", "review_render")
    assert fresh(render).composition.findings == [{**real, "by_model": True}]


def test_a_review_that_the_model_could_not_do_does_not_pass(project, olga, request):
    shape = draft(project, olga)
    request.getfixturevalue("fake_model").always("")
    render = confirm(shape, olga)
    run_jobs("produce_render", "review_render")
    assert fresh(render).composition.state == "waiting"
    assert "did not review it" in fresh(render).composition.findings[0]["problem"]
