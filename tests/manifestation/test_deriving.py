import pytest
from django.db import IntegrityError, connection, transaction
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from loomworks.accounts.actors import as_companion
from loomworks.errors import Conflict, Forbidden
from loomworks.jobs.actions import retry_job
from loomworks.record.models import Event
from rooms.manifestation import actions, jobs
from rooms.manifestation.actions import arranging
from rooms.manifestation.models import Manifestation, ManifestationGroup, Placement
from rooms.manifestation.selectors import Movement, get_manifestation, groups_of, latest_manifestation, movement_since
from rooms.manifestation.selectors.material import arrangement_of
from rooms.manifestation.verify import verify
from rooms.memory.actions import NewNote
from tests.shaping.drafting import derive
from tests.support import acting, api_as, api_path, correct, hold, outside_agent, run_jobs, save, signed_in, withdraw

PLAN = [
    NewNote("The stage is on the quay.", heading=["Site"]),
    NewNote("The bar is in the shed.", heading=["Site"]),
    NewNote("Tickets cost 12 euros.", heading=["Money"]),
]


@pytest.fixture
def notes(project, olga):
    return save(project, olga, *PLAN, source="plan.md")


def layout(manifestation):
    return [(group.label, [note.number for note in group.notes]) for group in arrangement_of(manifestation)]


def preview(project, person, **options):
    asked = actions.request_preview(engagement=project, actor=acting(person), **options)
    run_jobs(actions.JOB)
    return get_manifestation(engagement=project, manifestation_id=asked.id)


def rearranged(project, olga, notes):
    made = preview(project, olga)
    on = {"engagement": project, "actor": acting(olga), "preview_id": made.id}
    _, money = groups_of(made)
    arranging.change_group(**on, group_id=money.id, label="Takings", place=0)
    arranging.move_notes(**on, assertion_ids=[notes[1].assertion_id], group_id=money.id, place=0)
    made.refresh_from_db()
    return made


def keep(made, person):
    return actions.derive_preview(
        engagement=made.engagement, actor=acting(person), preview_id=made.id, version=made.version
    )


def test_a_snapshot_pins_each_saved_note_once_and_nothing_else(project, olga, notes):
    hold(project, olga, "Only held.")
    withdraw(save(project, olga, "Wrong.")[0], olga)
    api = api_as(olga)
    created = api.post(api_path(project, "/manifestations"))
    assert (created.status_code, created.json()["state"]) == (202, "deriving")
    save(project, olga, "Saved after it was asked for.")
    run_jobs(actions.JOB)
    found = api.get(api_path(project, f"/manifestations/{created.json()['id']}")).json()
    assert found["state"] == "ready"
    assert [each for group in found["groups"] for each in group["assertion_ids"]] == [
        str(n.assertion_id) for n in notes
    ]
    assert found["moved_since"] == {"added": 1, "revised": 0, "withdrawn": 0}
    assert Event.objects.get(kind="manifestation.derived").session_id


def test_the_database_refuses_to_place_a_note_twice(project, olga, notes):
    twin = derive(project, olga).placements.first()
    twin.id, twin._state.adding = None, True
    with pytest.raises(IntegrityError, match=r"(?i)unique"), transaction.atomic():
        twin.save()


def test_no_saved_notes_is_a_clear_refusal(project, olga):
    hold(project, olga, "Only held.")
    reply = api_as(olga).post(api_path(project, "/manifestations"))
    assert (reply.status_code, reply.json()["code"]) == (409, "no_notes")


def test_only_those_who_may_work_derive(project, olga, dana, notes):
    for actor in (acting(dana), as_companion(olga), outside_agent(project, olga)):
        with pytest.raises(Forbidden):
            actions.request_manifestation(engagement=project, actor=actor)


def test_asking_twice_derives_once(project, olga, notes):
    first, second = (actions.request_manifestation(engagement=project, actor=acting(olga)) for _ in range(2))
    assert first == second


def test_a_preview_changes_nothing_in_the_record_and_deriving_saves_it(project, olga, notes):
    events = Event.objects.count()
    made = rearranged(project, olga, notes)
    assert (Event.objects.count(), latest_manifestation(project)) == (events, None)
    assert layout(keep(made, olga)) == [("Takings", [2, 3]), ("Site", [1])]
    assert keep(made, olga).number == 1
    assert not list(verify(project))
    with pytest.raises(Conflict, match="cannot change"):
        arranging.add_group(engagement=project, actor=acting(olga), preview_id=made.id, label="Late")


def test_deriving_again_keeps_the_arrangement_and_places_only_what_is_new(project, olga, notes):
    keep(rearranged(project, olga, notes), olga)
    save(project, olga, NewNote("Children go free.", heading=["Money"]), source="plan.md")
    save(project, olga, *(NewNote(f"Marshal {n} wears yellow.", heading=["Crew"]) for n in range(4)), source="plan.md")
    correct(notes[0], olga, "The stage is on the pier.")
    assert movement_since(latest_manifestation(project)) == Movement(added=5, revised=1)
    assert layout(derive(project, olga)) == [("Takings", [2, 3, 4]), ("Site", [1]), ("Crew", [5, 6, 7, 8])]
    assert layout(derive(project, olga, afresh=True))[0] == ("Site", [1, 2])


def test_a_stale_preview_is_refused_and_refreshing_keeps_its_arrangement(project, olga, notes):
    earlier = derive(project, olga)
    made = rearranged(project, olga, notes)
    withdraw(notes[2], olga)
    with pytest.raises(Conflict, match="Memory has changed"):
        keep(made, olga)
    assert latest_manifestation(project) == earlier
    assert layout(keep(preview(project, olga), olga)) == [("Takings", [2]), ("Site", [1])]
    assert not Manifestation.objects.filter(number=None).exists()


def test_deriving_names_the_arrangement_that_was_seen(project, olga, carl, notes):
    made = preview(project, olga)
    arranging.add_group(engagement=project, actor=acting(carl), preview_id=made.id, label="Carl's")
    with pytest.raises(Conflict, match="rearranged"):
        keep(made, olga)


def test_the_diff_names_every_kind_of_change(project, olga, notes):
    (extra,) = save(project, olga, NewNote("Dogs are welcome.", heading=["Site"]), source="plan.md")
    first = derive(project, olga)
    withdraw(extra, olga)
    correct(notes[0], olga, "The stage is on the pier.")
    save(project, olga, NewNote("Children go free.", heading=["Money"]), source="plan.md")
    made = preview(project, olga)
    api, path = api_as(olga), api_path(project, f"/manifestations/{made.id}")
    money = api.get(path).json()["groups"][1]["id"]
    api.post(f"{path}/groups/{money}", {"label": "Takings", "place": 0})
    moved = api.post(f"{path}/groups/{money}/notes", {"assertion_ids": [str(notes[1].assertion_id)]}).json()
    assert api.post(f"{path}/derive", {"version": moved["version"]}).json()["state"] == "ready"
    found = api.get(f"{path}/diff", {"against": first.id}).json()["results"]
    assert [(each["change"], each["display_number"]) for each in found] == [
        *(("renamed", None), ("reordered", None)),
        *(("revised", 1), ("moved", 2), ("removed", 4), ("added", 5)),
    ]
    assert "<ins>pier</ins>" in signed_in(olga).get(reverse("manifestation:compare", args=[project.id, made.id])).text


def test_the_model_groups_and_orders(project, olga, notes, fake_model):
    fake_model.reply({"groups": [{"label": "Visitors", "rationale": "What they meet.", "notes": [3, 1, 1, 99]}]})
    made = derive(project, olga)
    assert (made.method, layout(made)) == ("model", [("Visitors", [3, 1]), ("Site", [2])])
    assert "left out 1 of the notes" in made.notice


@pytest.mark.parametrize("answer", ["", '{"groups": [', {"groups": []}])
def test_a_useless_answer_falls_back_and_says_so(project, olga, notes, fake_model, answer):
    fake_model.reply(answer)
    made = derive(project, olga)
    assert (made.method, layout(made)) == ("keyless", [("Site", [1, 2]), ("Money", [3])])
    assert "without the model" in made.notice


def test_a_failure_part_way_shows_as_failed_and_a_retry_leaves_one_result(project, olga, notes, monkeypatch):
    earlier = derive(project, olga)
    with monkeypatch.context() as patch:
        patch.setattr(jobs, "record_derived", lambda *_: 1 / 0)
        failed = derive(project, olga)
    assert (failed.status, list(groups_of(failed)), latest_manifestation(project)) == ("failed", [], earlier)
    assert "Retry" in signed_in(olga).get(actions.snapshot_url(failed)).text
    retry_job(engagement=project, job=failed.job, actor=acting(olga))
    run_jobs(actions.JOB)
    assert layout(latest_manifestation(project)) == layout(earlier)
    assert failed.placements.count() == len(notes)


@pytest.mark.parametrize(
    "tamper",
    [
        lambda: ManifestationGroup.objects.update(label="Other"),
        lambda: Placement.objects.filter(place=1).delete(),
        lambda: Manifestation.objects.update(position=1),
    ],
)
def test_verify_notices_a_changed_snapshot(project, olga, notes, tamper):
    derive(project, olga)
    tamper()
    assert list(verify(project))


def test_pages_make_the_same_queries_for_few_notes_as_for_many(project, olga, notes):
    client, api = signed_in(olga), api_as(olga)

    def queries():
        made = derive(project, olga)
        group = groups_of(made).last()
        pages = [
            reverse("manifestation:room", args=[project.id]),
            actions.snapshot_url(made),
            reverse("manifestation:group", args=[project.id, made.id, group.id]),
        ]
        api.get(api_path(project, "/manifestations"))
        with CaptureQueriesContext(connection) as captured:
            replies = [*map(client.get, pages), api.get(api_path(project, "/manifestations"))]
            replies.append(api.get(api_path(project, f"/manifestations/{made.id}")))
        assert {reply.status_code for reply in replies} == {200}
        return len(captured)

    derive(project, olga)
    few = queries()
    save(project, olga, *(NewNote(f"Stall {n}.", heading=[f"Row {n // 5}"]) for n in range(500)), source="stalls.md")
    assert queries() == few
