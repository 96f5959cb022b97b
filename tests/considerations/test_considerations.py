import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from loomworks.accounts.actors import as_companion
from loomworks.errors import Forbidden
from loomworks.record.verification import verify_engagement
from loomworks.teams.notifications.models import Notification
from rooms.considerations.actions import add_comment, raise_by_hand, summarise, surface
from rooms.considerations.decisions import close_consideration, record_confirmation
from rooms.considerations.models import Consideration
from rooms.considerations.patterns import dismissal_patterns
from rooms.memory.decisions import discard_note
from tests.support import acting, api_as, api_path, hold, outside_agent, run_jobs, save, signed_in


@pytest.fixture
def question(project, olga):
    return raise_by_hand(engagement=project, actor=acting(olga), question="Do we move the regatta?")


def url(question, tail=""):
    return api_path(question.engagement, f"/considerations/{question.id}{tail}")


def comment(question, person, text):
    add_comment(engagement=question.engagement, actor=acting(person), consideration_id=question.id, text=text)


def test_raise_comment_surface_and_close(project, olga, carl, dana):
    expert = api_as(dana)
    raised = expert.post(api_path(project, "/considerations"), {"question": "Is the pier safe?"}).json()
    one = api_path(project, f"/considerations/{raised['id']}")
    assert (raised["number"], raised["state"], raised["closed_by"]) == (1, "open", None)
    assert expert.post(f"{one}/comments", {"text": "It sways."}).status_code == 201
    for _ in range(2):
        assert expert.post(f"{one}/surface", {"person_id": carl.id}).status_code == 200
    assert Notification.objects.get(person=carl).message == "Dana asks you to look at consideration C1."
    waiting = [api_as(person).get("/operator/inbox?item_kind=consideration").json()["count"] for person in (olga, dana)]
    assert waiting == [1, 0]
    closed = api_as(carl).post(f"{one}/close", {"version": 2, "outcome": "accepted", "rationale": "Surveyed."}).json()
    assert [closed[key] for key in ("state", "outcome", "closed_by", "rationale")] == [
        "closed",
        "accepted",
        "Carl",
        "Surveyed.",
    ]
    assert expert.post(f"{one}/comments", {"text": "Late."}).status_code == 409
    assert verify_engagement(project).problem is None


def test_those_who_took_part_hear_of_comments_and_of_the_closing(project, olga, carl, dana):
    def told():
        return [list(each.notifications.order_by("created_at").values_list("message", flat=True)) for each in cast]

    cast = (olga, carl, dana)
    raised = raise_by_hand(engagement=project, actor=acting(olga), question="Is the pier safe?")
    about = {"engagement": project, "consideration_id": raised.id}
    surface(actor=acting(olga), person_id=dana.id, **about)
    for text in ("It sways.", "Only at high tide."):
        add_comment(actor=acting(dana), text=text, **about)
    assert told() == [["Dana commented on consideration C1."], [], ["Olga asks you to look at consideration C1."]]
    for _ in range(2):
        close_consideration(actor=acting(carl), version=3, **about)
    assert told() == [["Carl closed consideration C1: resolved."], [], ["Carl closed consideration C1: resolved."]]


def test_only_a_person_who_may_decide_closes(project, question, olga, dana, otto):
    clients = [api_as(dana), api_as(olga, can_decide=False), api_as(otto)]
    assert [client.post(url(question, "/close"), {"version": 1}).status_code for client in clients] == [403, 403, 404]
    for actor in (outside_agent(project, olga), as_companion(olga, authority={"grant": "any"})):
        with pytest.raises(Forbidden):
            close_consideration(engagement=project, actor=actor, consideration_id=question.id, version=1)
    assert Consideration.objects.get().is_open


def test_closing_names_the_version_seen_and_may_be_repeated(project, question, olga):
    comment(question, olga, "The tide is wrong.")
    bodies = [{"version": 1}, {"version": 2}, {"version": 2}, {"version": 2, "outcome": "dismissed"}]
    assert [api_as(olga).post(url(question, "/close"), body).status_code for body in bodies] == [409, 200, 200, 409]


def test_it_cannot_be_surfaced_to_an_outsider(question, olga, otto):
    assert api_as(olga).post(url(question, "/surface"), {"person_id": otto.id}).status_code == 400


def test_confirming_opens_and_closes_one(project, olga):
    asked = {"engagement": project, "shape_id": project.id, "shape_url": "/draft", "label": "draft D1"}
    with pytest.raises(Forbidden):
        record_confirmation(actor=as_companion(olga, authority={"grant": "any"}), **asked)
    done = record_confirmation(actor=acting(olga), rationale="Read it.", **asked)
    assert (done.number, done.state, done.outcome, done.closed_by) == (1, "closed", "confirmed", olga)
    assert verify_engagement(project).problem is None


def test_verify_notices_an_outcome_that_no_event_gave(project, question, olga):
    Consideration.objects.update(state="closed", outcome="resolved", closed_by=olga)
    assert "consideration" in verify_engagement(project).problem.detail


def test_a_summary_with_no_key_is_in_the_speakers_own_words(question, olga, carl):
    for person, text in ((olga, "No."), (carl, "The tide is wrong."), (olga, "Then yes.")):
        comment(question, person, text)
    assert api_as(olga).post(url(question, "/summarise")).json()["summary"].split("\n")[1:] == [
        "Olga last said: “Then yes.”",
        "Carl last said: “The tide is wrong.”",
    ]


@pytest.mark.parametrize(
    ("written", "kept"), [("Carl doubts the tide.", True), ("Zed wants 3 days.", False), ("", False)]
)
def test_the_models_summary_is_kept_only_if_it_invents_no_particular(
    project, question, carl, fake_model, written, kept
):
    comment(question, carl, "The tide is wrong.")
    fake_model.reply({"summary": written})
    done = summarise(engagement=project, actor=acting(carl), consideration_id=question.id)
    assert (done.summary_by_model, done.summary.body == written) == (kept, kept)


def test_the_deeper_dive_gives_related_saved_notes(project, question, olga):
    save(project, olga, "The regatta is on Saturday.")
    hold(project, olga, "The regatta is cancelled.")
    run_jobs()
    notes = api_as(olga).get(url(question, "/related")).json()["results"]
    assert [note["content"] for note in notes] == ["The regatta is on Saturday."]


def test_patterns_count_what_is_dismissed_more_than_once(project, olga):
    for note in hold(project, olga, "Buy drones.", "buy drones.", "Buy flags.", source="ideas.txt"):
        discard_note(engagement=project, actor=acting(olga), assertion_id=note.assertion_id, version=1)
    counted = [(kind, subject.lower(), times) for kind, subject, times in dismissal_patterns(project)]
    assert counted == [("source", "ideas.txt", 3), ("note", "buy drones.", 2)]
    assert "Dismissed 3 times" in signed_in(olga).get(reverse("considerations:patterns", args=[project.id])).text


def test_pages_keep_text_as_text_and_make_the_same_queries_for_one_as_for_many(project, question, olga):
    client, api, note = signed_in(olga), api_as(olga), save(project, olga, "Hello.")[0]

    def queries():
        with CaptureQueriesContext(connection) as captured:
            for page in (reverse("considerations:list", args=[project.id]), question.get_absolute_url()):
                response = client.get(page)
                assert (response.status_code, "<b>" in response.text) == (200, False)
            for route in (api_path(project, "/considerations"), url(question, "/comments")):
                assert api.get(route).status_code == 200
        return len(captured)

    comment(question, olga, "First.")
    queries()
    few = queries()
    for _ in range(10):
        raise_by_hand(engagement=project, actor=acting(olga), question="<b>Why?", assertion_id=note.assertion_id)
        comment(question, olga, "<b>Because.")
    assert queries() == few
