import pytest

from loomworks.record.models import Event
from rooms.memory import events
from rooms.memory.models import Assertion
from rooms.memory.selectors import held_versions, tally_of
from rooms.memory.verify import verify
from tests.support import api_as, api_path, at_once, hold

pytestmark = pytest.mark.django_db(transaction=True)


def posting(person, path, body, **more):
    api = api_as(person)
    return lambda: api.post(path, body, **more)


def test_one_key_from_two_threads_is_one_note_and_two_confirms_are_one_event(project, olga):
    path = api_path(project, "/assertions")
    made = at_once(*(posting(olga, path, {"content": "Once"}, headers={"Idempotency-Key": "k"}) for _ in range(2)))
    assert made[0].json() == made[1].json()
    confirmed = at_once(*(posting(olga, f"{path}/{made[0].json()['id']}/commit", {"version": 1}) for _ in range(2)))
    assert [reply.status_code for reply in confirmed] == [200, 200]
    assert Assertion.objects.count() == tally_of(project).last_number == 1
    assert Event.objects.filter(kind=events.COMMITTED.name).count() == 1


def test_notes_added_together_get_numbers_of_their_own(project, olga):
    made = at_once(*(posting(olga, api_path(project, "/assertions"), {"content": f"Note {n}"}) for n in range(6)))
    assert sorted(reply.json()["display_number"] for reply in made) == [1, 2, 3, 4, 5, 6]
    assert list(verify(project)) == []


@pytest.mark.parametrize("verbs", [("commit", "discard"), ("revise", "revise"), ("revise", "discard")], ids="-".join)
def test_of_two_acts_on_one_version_one_wins(project, olga, carl, verbs):
    (note,) = hold(project, olga, "Contested")
    path = api_path(project, f"/assertions/{note.assertion_id}")
    acts = [
        posting(person, f"{path}/{verb}", {"version": 1, "content": person.name})
        for person, verb in zip((olga, carl), verbs, strict=True)
    ]
    assert sorted(reply.status_code for reply in at_once(*acts)) == [200, 409]
    assert list(verify(project)) == []


def test_moves_in_opposite_directions_both_finish(project, olga):
    ways = [(project, olga.space), (olga.space, project)]
    paths = [api_path(start, f"/assertions/{hold(start, olga, start.name)[0].assertion_id}/move") for start, _ in ways]
    moves = [
        posting(olga, path, {"version": 1, "engagement_id": end.id}) for path, (_, end) in zip(paths, ways, strict=True)
    ]
    assert [reply.status_code for reply in at_once(*moves)] == [200, 200]
    assert held_versions(olga.space).get().content == project.name
