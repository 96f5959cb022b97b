import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from delegation.inbox.selectors import projects_needing
from loomworks.teams.notifications.models import Notification
from rooms.memory.actions import revise_note
from rooms.memory.conflicts.models import Flag
from rooms.memory.models import How
from rooms.memory.selectors import held_versions, standing_versions
from rooms.memory.uploads.actions import upload_files
from tests.delegation.making import assert_whole
from tests.support import acting, api_as, api_path, hold, outside_agent, run_jobs, save, signed_in
from tests.uploads.steps import held, save_all

FOOTER = "Copies of these minutes are kept in the shed for any member to read."
BOUGHT = ("a mower", "new gate hinges", "the water butts", "compost bays")
MINUTES = {
    f"2024-0{month}-05.md": f"# Minutes\n\nThe committee agreed to buy {thing}.\n\n"
    f"- [ ] Ben to order {thing}\n\n## Close\n\n{FOOTER}\n"
    for month, thing in enumerate(BOUGHT, start=1)
}
PLAN = "The fair has 40 stalls.\n\nGates open at noon.\n\nDogs are welcome on a lead."


def dropped(project, person, files, jobs=("read_upload", "read_notes")):
    files = [ContentFile(text.encode(), name=name) for name, text in files.items()]
    drop = upload_files(engagement=project, actor=acting(person), files=files).drop
    run_jobs(*jobs)
    return drop


def inbox(person, query=""):
    return api_as(person).get(f"/operator/inbox{query}").json()["results"]


def respond(person, item, verb):
    body = {"item_kind": item["item_kind"], "verb": verb, "version": item["version"]}
    return api_as(person).post(f"/operator/inbox/{item['item_id']}/respond", body)


def review_of(drop, person):
    return api_as(person).get(api_path(drop.engagement, f"/drops/{drop.id}/review")).json()


def commit(drop, person, position=None, **more):
    body = {"position": position or review_of(drop, person)["position"], **more}
    return api_as(person).post(api_path(drop.engagement, f"/drops/{drop.id}/commit"), body)


def edit(version, actor, content, how=How.TYPED):
    seen = {"assertion": version.assertion, "version": version.number}
    return revise_note(engagement=version.engagement, actor=actor, **seen, content=content, how=how)


@pytest.fixture
def drop(project, olga):
    return dropped(project, olga, MINUTES)


def test_a_drop_is_one_item_one_notification_and_one_act_which_leaves_out_boilerplate(project, olga, drop):
    hold(project, olga, "The shed key is with Ben.")
    item, typed = inbox(olga)
    assert (item["item_kind"], item["title"], typed["title"]) == ("drop", "4 files", "The shed key is with Ben.")
    assert [each.url for each in Notification.objects.all()] == [item["url"]]
    assert item["url"] in signed_in(olga).get(reverse("inbox:list")).text
    assert respond(olga, item, "confirm").json()["message"] == "Saved 8 notes. Set aside as boilerplate: 4."
    assert respond(olga, item, "confirm").status_code == 409
    respond(olga, typed, "dismiss")
    assert (inbox(olga), projects_needing(olga), held(project)) == ([], set(), [FOOTER] * 4)
    assert FOOTER not in signed_in(olga).get(reverse("memory:room", args=[project.id]) + "?show=held").text
    assert_whole(project)


def test_a_program_can_still_list_and_answer_a_files_notes_one_by_one(project, olga):
    dropped(project, olga, {"plan.txt": PLAN})
    first, *others = inbox(olga, "?item_kind=note")
    assert (respond(olga, first, "confirm").status_code, len(others), len(held(project))) == (200, 2, 2)


def test_the_page_opens_on_decisions_and_each_tab_has_its_own(olga, dana, drop):
    client, url = signed_in(olga), drop.get_absolute_url()
    page = client.get(url).text
    assert page.index("compost bays") < page.index("a mower")
    assert ("Confirm 8 notes" in page, "Ben to order" in page) == (True, False)
    shown = {"actions": "Ben to order", "files": "2024-03-05.md", "notes": "a mower", "set_aside": "4 times"}
    assert all(words in client.get(url, {"show": tab}).text for tab, words in shown.items())
    assert "Confirm 8 notes" not in signed_in(dana).get(url).text
    assert (client.get(url, {"show": "x"}).status_code, commit(drop, dana).status_code) == (404, 403)


def test_only_what_the_person_saw_or_wrote_is_confirmed(project, olga, carl):
    drop = dropped(project, olga, {"plan.txt": PLAN})
    seen, (stalls, gates, _) = review_of(drop, olga)["position"], held_versions(project)
    edit(stalls, acting(carl), "The fair has 400 stalls.")
    edit(gates, acting(olga), "Gates open at ten.")
    run_jobs("read_notes")
    assert commit(drop, olga, seen + 99).status_code == 409
    assert commit(drop, olga, seen).json() == {"saved": 2, "dismissed": 0, "waiting": 1, "set_aside": 0}
    assert held(project) == ["The fair has 400 stalls."]


def test_a_proposed_change_to_a_saved_note_is_no_part_of_its_files_review(project, olga):
    drop = dropped(project, olga, {"plan.txt": PLAN})
    stalls, *_ = save_all(project, olga)
    edit(stalls, outside_agent(project, olga), "The fair has no stalls.", How.API)
    assert ([item["item_kind"] for item in inbox(olga)], commit(drop, olga).json()["saved"]) == (["note"], 0)


def test_nothing_is_confirmed_before_it_has_been_read(project, olga):
    drop = dropped(project, olga, MINUTES, jobs=["read_upload"])
    assert commit(drop, olga).json()["code"] == "still_reading"
    assert "Finding days" in signed_in(olga).get(drop.get_absolute_url()).text


def test_a_contradiction_leads_and_is_not_confirmed_with_the_rest(project, olga):
    (old,) = save(project, olga, "The fair has 55 stalls.")
    drop = dropped(project, olga, {"plan.txt": PLAN})
    Flag.objects.create(engagement=project, held=held_versions(project)[0], saved=old, kind=Flag.Kind.CONTRADICTION)
    assert "Replace #1" in signed_in(olga).get(drop.get_absolute_url()).text
    assert (commit(drop, olga).json()["waiting"], held(project)) == (1, ["The fair has 40 stalls."])
    assert commit(drop, olga, keeping_both=True).json()["saved"] == 1
    assert api_as(olga).get(api_path(project, "/assertions/contradictions")).json()["count"] == 0


def test_boilerplate_is_seen_and_restored_and_a_files_own_page_leaves_it_too(project, olga, drop):
    api, client = api_as(olga), signed_in(olga)
    (group,) = api.get(api_path(project, "/assertions/set-aside")).json()["results"]
    assert (group["example"]["content"], group["notes"], group["reason"]) == (FOOTER, 4, "repeated")
    source = held_versions(project)[0].assertion.source_id
    seen = {"position": review_of(drop, olga)["position"]}
    client.post(reverse("memory:confirm_source", args=[project.id, source]), seen)
    assert standing_versions(project).count() == 2
    assert api.post(api_path(project, f"/assertions/{group['example']['id']}/restore")).json() == {"restored": 4}
    client.post(reverse("review:put_aside", args=[project.id, group["example"]["id"]]))
    assert (commit(drop, olga).json()["saved"], held(project)) == (9, [FOOTER])


def test_dismissing_a_drop_takes_its_boilerplate_too(project, olga, drop):
    assert respond(olga, inbox(olga)[0], "dismiss").json()["message"] == "Dismissed 12 notes."
    assert held(project) == []


def test_a_doubtful_day_is_asked_once_and_settled_for_its_notes(project, olga):
    drop = dropped(project, olga, {"a.txt": f"Date: 03/04/2026\n\n{PLAN}", "b.txt": "The pond is fenced."})
    doubt, undated = review_of(drop, olga)["day_questions"]
    assert (sorted(doubt["choices"]), undated["choices"]) == (["2026-03-04", "2026-04-03"], [])
    assert "3 April 2026" in signed_in(olga).get(drop.get_absolute_url(), {"show": "days"}).text
    for question, day in ((doubt, "2026-04-03"), (undated, "2025-01-09")):
        signed_in(olga).post(reverse("review:day", args=[project.id, question["note_id"]]), {"said_on": day})
    assert {version.said_on for version in held_versions(project)} == {"2026-04-03", "2025-01-09"}
    assert review_of(drop, olga)["day_questions"] == []


def test_a_file_sent_again_moves_to_the_later_review_which_says_what_was_assumed(project, olga):
    first = dropped(project, olga, {"plan.txt": PLAN})
    second = dropped(project, olga, {"plan.txt": PLAN.replace("noon", "ten")})
    assert [item["item_id"] for item in inbox(olga)] == [str(second.id)]
    assert second.get_absolute_url() in signed_in(olga).get(first.get_absolute_url()).text
    assert "newer version" in signed_in(olga).get(second.get_absolute_url(), {"show": "files"}).text
    assert commit(second, olga).json()["saved"] == 3


def test_an_empty_register_does_not_send_people_to_review_boilerplate(project, olga, drop):
    web, risks = signed_in(olga), reverse("registers:risk", args=[project.id])
    assert "8 notes are held" in web.get(risks).text
    respond(olga, inbox(olga)[0], "confirm")
    assert "Review the held notes" not in web.get(risks).text
