import pytest

from loomworks.record.models import Event
from rooms.memory.actions import BATCH_LIMIT, NOTE_LIMIT
from rooms.memory.models import Assertion
from tests.support import api_as, api_path, hold, save


@pytest.fixture
def api(olga):
    return api_as(olga)


def at(version, tail=""):
    return f"/api/v1/engagements/{version.engagement_id}/assertions/{version.assertion_id}{tail}"


def listed(api, project, query=""):
    return [
        (note["content"], note["state"]) for note in api.get(api_path(project, f"/assertions{query}")).json()["results"]
    ]


def test_a_note_is_held_committed_revised_and_retracted(api, project):
    made = api.post(api_path(project, "/assertions"), {"content": " Launch is in March "})
    note = made.json()
    assert (made.status_code, note["state"], note["version"], note["display_number"]) == (201, "held", 1, 1)
    path = api_path(project, f"/assertions/{note['id']}")
    assert api.post(f"{path}/commit", {"version": 1}).json()["committed_by"] == "Olga"

    revised = api.post(f"{path}/revise", {"version": 1, "content": "Launch is in June"}).json()
    assert (revised["state"], revised["version"]) == ("held", 2)
    assert listed(api, project) == [("Launch is in March", "committed"), ("Launch is in June", "held")]
    assert (api.get(path).json()["version"], api.get(path).json()["held_version"]) == (1, 2)

    api.post(f"{path}/commit", {"version": 2})
    assert api.post(f"{path}/retract", {"version": 2, "rationale": "Called off."}).json()["rationale"] == "Called off."
    assert listed(api, project) == []
    assert listed(api, project, "?state=corrections") == [
        ("Launch is in March", "superseded"),
        ("Launch is in June", "retracted"),
    ]


def test_a_dismissed_note_is_not_a_correction(api, project, olga):
    (note,) = hold(project, olga, "Never so")
    api.post(at(note, "/discard"), {"version": 1})
    assert listed(api, project, "?state=discarded") == [("Never so", "discarded")]
    assert listed(api, project, "?state=corrections") == []


def test_a_batch_keeps_its_order_and_pages(api, project):
    body = {"source": "minutes", "notes": [{"content": f"Point {n}", "heading": ["Agenda"]} for n in range(3)]}
    results = api.post(api_path(project, "/assertions/batch"), body).json()["results"]
    assert [(note["content"], note["source_name"]) for note in results] == [(f"Point {n}", "minutes") for n in range(3)]
    first = api.get(api_path(project, "/assertions?state=held&limit=2")).json()
    assert (first["count"], len(first["results"])) == (3, 2)
    assert [note["content"] for note in api.get(first["next"]).json()["results"]] == ["Point 2"]


def test_bulk_commit_is_all_or_none(api, project, olga):
    one, two = hold(project, olga, "One", "Two")
    items = [{"id": str(one.assertion_id), "version": 1}, {"id": str(two.assertion_id), "version": 2}]
    refused = api.post(api_path(project, "/assertions/commit"), {"items": items})
    assert (refused.status_code, refused.json()["code"]) == (409, "stale_version")
    assert listed(api, project, "?state=committed") == []


def test_repeating_a_decision_changes_nothing(api, project, olga):
    (note,) = save(project, olga, "One")
    before = Event.objects.count()
    assert api.post(at(note, "/commit"), {"version": 1}).status_code == 200
    assert Event.objects.count() == before


def test_history_shows_each_person_in_their_role(project, olga, carl, dana):
    (note,) = hold(project, dana, "The hall seats 90")
    api_as(carl).post(at(note, "/revise"), {"version": 1, "content": "The hall seats 120"})
    api_as(olga).post(at(note, "/commit"), {"version": 2})
    steps = api_as(dana).get(at(note, "/history")).json()["results"]
    assert [(step["role"], step["by"]) for step in steps] == [
        ("Added", "Dana"),
        ("Revised", "Carl"),
        ("Confirmed", "Olga"),
    ]
    assert steps[1]["diff"][1:] == [{"change": "removed", "text": "90"}, {"change": "added", "text": "120"}]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('{"content": "  "}', "blank"),
        ('{"content": "\\u200b"}', "empty"),
        ('{"content": "a\\u0000b"}', "Null"),
        ('{"content": "a\\ud83d"}', "Surrogate"),
        ('{"content": "' + "x" * (NOTE_LIMIT + 1) + '"}', "20,000"),
        ('{"content": "x", "normative_force": "loud"}', "normative_force"),
        ('{"content": ', "JSON"),
        ("[]", "dictionary"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_input_names_its_cause_and_writes_nothing(api, project, body, cause):
    refused = api.post(api_path(project, "/assertions"), body)
    assert refused.status_code == 400
    assert cause in refused.json()["detail"]
    assert not Assertion.objects.exists()


@pytest.mark.parametrize("notes", [[], ["Fine", "\u200b"], ["x"] * (BATCH_LIMIT + 1)], ids=len)
def test_a_bad_batch_writes_nothing(api, project, notes):
    body = {"source": "s", "notes": [{"content": text} for text in notes]}
    assert api.post(api_path(project, "/assertions/batch"), body).status_code == 400
    assert not Assertion.objects.exists()


@pytest.mark.parametrize("query", ["state=a%00", "as_of=%ED%A0%BD", "state=nope", "state=held&as_of=1", "as_of=999"])
def test_a_bad_query_is_refused(api, project, query):
    assert api.get(api_path(project, f"/assertions?{query}")).status_code == 400


def test_extra_fields_cannot_commit_or_credit_another(project, dana, olga):
    body = {"content": "Mine", "state": "committed", "author": "Olga", "engagement": str(olga.space.id)}
    note = api_as(dana).post(api_path(project, "/assertions"), body).json()
    assert (note["state"], note["author"]) == ("held", "Dana")


@pytest.mark.parametrize("verb", ["commit", "discard", "retract", "move", "internal", "review-by", "keep", "replace"])
def test_who_may_decide(project, olga, dana, otto, verb):
    (note,) = hold(project, olga, "One")
    callers = [api_as(dana), api_as(olga, can_decide=False), api_as(otto)]
    assert [api.post(at(note, f"/{verb}"), {"version": 1}).status_code for api in callers] == [403, 403, 404]
    assert api_as(olga).get(at(note, f"/{verb}")).status_code == 405


def test_a_note_is_not_reached_through_another_project(api, project, olga):
    (private,) = hold(olga.space, olga, "My own")
    path = api_path(project, f"/assertions/{private.assertion_id}")
    assert [api.get(path).status_code, api.post(f"{path}/commit", {"version": 1}).status_code] == [404, 404]


def test_an_idempotency_key_gives_the_same_notes_to_the_same_actor(api, project, carl):
    def post(client, text):
        body = {"source": "s", "notes": [{"content": text}, {"content": "Two"}]}
        return client.post(api_path(project, "/assertions/batch"), body, headers={"Idempotency-Key": "k1"})

    first = post(api, "One").json()
    assert post(api, "One").json() == first
    assert post(api, "Other").json()["code"] == "key_reused"
    assert Assertion.objects.count() == 2
    assert post(api_as(carl), "One").json()["results"][0]["display_number"] == 3
