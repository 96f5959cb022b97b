"""What a sync does to the project."""

import shutil
from datetime import timedelta

import pytest
from django.utils import timezone

from loomworks.accounts.tokens import issue_personal_token
from loomworks.jobs.models import Job
from loomworks.teams.notifications.models import Notification
from rooms.memory.decisions import discard_notes
from rooms.memory.folders.models import Folder, SyncedFile
from rooms.memory.models import Source
from rooms.memory.selectors import all_versions, held_versions
from rooms.memory.uploads.drops import finish_stalled_drops
from rooms.memory.uploads.models import Drop, Upload
from rooms.memory.uploads.upgrades import queue_rereading
from tests.archive.erasing import erase_note, erase_source
from tests.delegation.making import assert_whole, inbox, ok, respond
from tests.support import acting, api_as, api_path, run_jobs, signed_in
from tests.uploads.steps import held, save_all, upload

STALLS, GATES, TENT = "The fair has 40 stalls.", "The gates open at noon.", "Ben brings the first-aid tent on Friday."
PLAN = f"{STALLS}\n\n{GATES}\n\n{TENT}\n"
OTHER = "Parking is free for members."


def saved(project, person):
    notes = ok(api_as(person).get(api_path(project, "/assertions?state=committed")))["results"]
    return sorted(note["content"] for note in notes)


def dismiss_all(project, person):
    items = [(version.assertion_id, version.number) for version in held_versions(project)]
    discard_notes(engagement=project, actor=acting(person), items=items)


@pytest.fixture
def synced(site, project, olga):
    site.write({"plan.md": PLAN, "parking.md": OTHER})
    site.sync()
    save_all(project, olga)
    return site


def test_one_sync_is_one_drop_one_item_and_one_notification_though_the_worker_keeps_up(site, olga, monkeypatch):
    def read_at_once(request, answer):
        reply = answer()
        run_jobs("read_upload")
        finish_stalled_drops()
        return reply

    site.meddle = read_at_once
    monkeypatch.setattr("loomworks.sync.rounds.BATCH_FILES", 2)
    site.write({f"{year}/minutes.md": f"The {year} fair made a profit." for year in range(2000, 2003)})
    assert "3 files have been read: 3 notes are held" in site.sync()
    assert site.sends == 2
    assert [(item["item_kind"], item["title"]) for item in inbox(olga)] == [("drop", "3 files")]
    assert Notification.objects.filter(person=olga).count() == Drop.objects.count() == 1
    assert {(each.author_kind, each.author_person) for each in Upload.objects.all()} == {("agent", olga)}
    assert saved(site.project, olga) == []


def test_an_edit_is_a_version_of_its_path_and_going_back_takes_it_back(synced, project, olga):
    assert "Nothing to send: 2 files unchanged" in synced.sync()
    assert synced.sends == 0
    synced.write({"plan.md": PLAN.replace("40", "60")})
    synced.sync()
    assert [(each.content, each.number) for each in held_versions(project)] == [("The fair has 60 stalls.", 2)]
    synced.write({"plan.md": PLAN})
    synced.sync()
    assert held(project) == []
    assert_whole(project)


def test_a_rename_sends_nothing_and_frees_the_old_path(synced, project, olga):
    synced.move("plan.md", "2026/Plan.md")
    assert "plan.md -> 2026/Plan.md" in synced.sync()
    assert (synced.sends, inbox(olga)) == (0, [])
    synced.write({"plan.md": PLAN.replace("40", "70"), "2026/Plan.md": PLAN.replace("noon", "ten")})
    synced.sync()
    versions = sorted((each.number, each.content) for each in held_versions(project))
    assert versions == [(1, TENT), (1, "The fair has 70 stalls."), (1, GATES), (2, "The gates open at ten.")]
    assert_whole(project)


def test_a_rename_with_an_edit_is_a_version_and_can_be_undone_in_the_folder(synced, project, olga):
    (synced.folder / "plan.md").unlink()
    synced.write({"fair.md": PLAN.replace("40", "60"), "music.md": "A brass band plays at three."})
    synced.sync()
    assert sorted(held(project)) == ["A brass band plays at three.", "The fair has 60 stalls."]
    assert (inbox(olga, "deletion"), Source.objects.filter(name="minutes/fair.md").exists()) == ([], False)
    (synced.folder / "fair.md").unlink()
    synced.write({"plan.md": PLAN})
    synced.sync()
    assert (held(project), inbox(olga, "deletion")) == (["A brass band plays at three."], [])
    assert_whole(project)


def test_identical_files_are_two_files(site, project, olga):
    site.write({"a/rules.md": OTHER, "b/rules.md": OTHER})
    site.sync()
    save_all(project, olga)
    site.move("a/rules.md", "c/rules.md")
    (site.folder / "b/rules.md").unlink()
    site.sync()
    assert (held(project), len(inbox(olga, "deletion"))) == ([], 1)


def test_a_deleted_file_is_offered_and_only_a_person_withdraws_it(synced, project, olga):
    synced.write({"plan.md": PLAN + "\nDogs must be on a lead.\n"})
    synced.sync()
    (synced.folder / "plan.md").unlink()
    assert "1 deleted file" in synced.sync()
    assert (held(project), len(saved(project, olga))) == ([], 4)
    (item,) = inbox(olga)
    assert (item["item_kind"], item["title"], item["verbs"]) == ("deletion", "plan.md", ["keep", "withdraw"])
    assert "Withdraw 3 notes" in signed_in(olga).get("/inbox").text
    assert respond(api_as(olga, can_decide=False), item, "withdraw").status_code == 403
    assert ok(respond(api_as(olga), item, "withdraw"))["message"] == "Withdrew 3 notes."
    assert (saved(project, olga), inbox(olga)) == ([OTHER], [])

    synced.write({"plan.md": PLAN + "\nDogs must be on a lead.\n"})
    synced.sync()
    assert sorted(held(project)) == sorted([STALLS, GATES, TENT, "Dogs must be on a lead."])
    assert_whole(project)


@pytest.mark.parametrize("returns_as", ["plan.md", "old/plan.md"])
def test_a_file_that_comes_back_ends_its_offer_and_what_was_dismissed_stays_so(synced, project, olga, returns_as):
    synced.write({"plan.md": (longer := PLAN + "\nDogs must be on a lead.\n")})
    synced.sync()
    dismiss_all(project, olga)
    (synced.folder / "plan.md").unlink()
    synced.sync()
    (item,) = inbox(olga)
    synced.write({returns_as: longer})
    synced.sync()
    assert (inbox(olga), respond(api_as(olga), item, "withdraw").status_code) == ([], 409)


def test_kept_notes_are_not_offered_again(synced, project, olga):
    (synced.folder / "plan.md").unlink()
    synced.sync()
    ok(respond(api_as(olga), inbox(olga)[0], "keep"))
    synced.sync()
    assert (inbox(olga), len(saved(project, olga))) == ([], 4)


def test_a_better_reader_leaves_a_deleted_file_alone(synced):
    (synced.folder / "plan.md").unlink()
    synced.sync()
    for name, is_due in (("minutes/plan.md", False), ("minutes/parking.md", True)):
        Upload.objects.filter(file_name__body=name).update(reader_version=1)
        queue_rereading()
        assert Job.objects.filter(kind="reread_uploads").exists() == is_due


def test_a_dismissed_file_brings_only_its_changes(site, project, olga):
    site.write({"plan.md": PLAN})
    site.sync()
    dismiss_all(project, olga)
    site.sync()
    assert site.sends == 0
    site.write({"plan.md": f"{PLAN}\n{OTHER}"})
    site.sync()
    assert held(project) == [OTHER]


@pytest.mark.parametrize("whole", [True, False])
def test_what_was_erased_comes_back_only_when_an_operator_says(synced, project, olga, carl, whole):
    api, file = api_as(olga), SyncedFile.objects.get(path="plan.md")
    erase_source(file.upload.source, olga) if whole else erase_note(all_versions().get(text__body=TENT), olga)
    run_jobs("finish_erasure", "purge_erased")
    synced.move("plan.md", "moved.md")
    synced.write({"copy.md": PLAN})
    assert "Not sent since an erasure" in synced.sync()
    (synced.folder / "copy.md").unlink()
    synced.write({"moved.md": PLAN.replace("40", "600")})
    synced.sync()
    assert (synced.sends, held(project), inbox(olga, "deletion")) == (0, [], [])
    file = SyncedFile.objects.get(digest=file.folder.digest_of("moved.md"))
    page = signed_in(olga).get(file.folder.get_absolute_url()).text
    assert "Sync it again" in page and ("moved.md" in page) != whole

    assert api_as(carl).post(api_path(project, f"/synced-files/{file.id}/allow")).status_code == 403
    ok(api.post(api_path(project, f"/synced-files/{file.id}/allow")))
    synced.write({"moved.md": f"{STALLS}\n\n{GATES}\n\nDogs must be on a lead."})
    synced.sync()
    assert len(held(project)) == (3 if whole else 1)
    assert_whole(project)


def test_the_server_itself_refuses_a_file_erased_since_the_comparison(synced, project, olga):
    def erase_first(request, answer):
        if request.url.path.endswith("/send"):
            erase_source(SyncedFile.objects.get(path="plan.md").upload.source, olga)
        return answer()

    synced.meddle = erase_first
    synced.write({"plan.md": PLAN + "\nMore."})
    assert "Words were erased from it" in synced.sync(expect=1)
    assert held(project) == []


def test_a_fresh_copy_is_the_same_folder_and_a_namesake_is_another(synced, project, olga, tmp_path):
    fresh = shutil.copytree(synced.folder, tmp_path / "checkout-81")
    synced.sync(folder=fresh)
    assert synced.sends == 0
    synced.write({"plan.md": "The hall is painted in June."}, folder=(other := tmp_path / "hall" / "minutes"))
    synced.sync(folder=other)
    synced.sync()
    assert sorted(Folder.objects.values_list("name", flat=True)) == ["minutes", "minutes (2)"]
    assert (synced.sends, held(project), inbox(olga, "deletion")) == (0, ["The hall is painted in June."], [])


def test_a_copy_that_never_had_a_file_does_not_delete_it(synced, project, olga, tmp_path):
    behind = shutil.copytree(synced.folder, tmp_path / "laptop")
    synced.write({"music.md": "A brass band plays at three."})
    synced.sync()
    assert "left alone" in synced.sync(folder=behind)
    assert held(project) == ["A brass band plays at three."]


def test_checkouts_of_one_repository_are_one_folder_however_they_differ(site, project, olga, tmp_path):
    remotes = ("git@example.org:Fair/plans.git", "https://job:81@example.org/fair/plans")
    for number, remote in enumerate(remotes):
        files = {".git/config": f'[remote "origin"]\n\turl = {remote}\n', f"adr/{number}.md": (PLAN, OTHER)[number]}
        site.write(files, folder=tmp_path / str(number))
        site.sync(folder=tmp_path / str(number) / "adr")
    assert (Folder.objects.count(), held(project)) == (1, [OTHER])


def test_an_empty_or_half_mounted_folder_deletes_nothing_until_told(site, project, monkeypatch):
    monkeypatch.setattr("rooms.memory.folders.differences.FEWEST_WITHHELD", 2)
    site.write({f"{number}.md": f"Stall {number} sells jam." for number in range(3)})
    site.sync()
    for left in (1, 0):
        for file in sorted(site.folder.iterdir())[left:]:
            file.unlink()
        assert "--allow-deletions" in site.sync(expect=1)
    assert "cannot be read" in site.sync(folder=site.folder / "unmounted", expect=2)
    assert len(held(project)) == 3
    site.sync("--allow-deletions")
    assert held(project) == []


def test_a_file_uploaded_by_hand_before_is_not_doubled(site, project, olga, monkeypatch):
    monkeypatch.setenv("LOOMWORKS_TOKEN", issue_personal_token(person=olga, name="sync", can_decide=False)[1])
    upload(project, olga, "plan.md", PLAN, path="minutes/plan.md")
    site.write({"plan.md": PLAN})
    site.sync()
    assert len(held(project)) == 3
    assert_whole(project)


def test_a_sync_that_is_cut_off_ends_by_itself(site, project, olga):
    def die(request, answer):
        if request.url.path.endswith("/finish"):
            raise KeyboardInterrupt
        return answer()

    site.meddle = die
    site.write({"plan.md": PLAN})
    site.sync(expect=130)
    run_jobs("read_upload")
    assert not Notification.objects.exists()
    Drop.objects.update(open_until=timezone.now() - timedelta(seconds=1))
    finish_stalled_drops()
    assert "3 notes are held" in Notification.objects.get().message


def test_an_agents_files_have_a_cap(site, settings):
    settings.AGENT_HELD_NOTE_CAP = 1
    site.write({"stalls.md": "\n\n".join(f"Stall {number} sells jam." for number in range(50))})
    site.sync()
    site.write({"plan.md": PLAN})
    assert "A person must decide on some first" in site.sync(expect=2)


def test_the_pages_say_what_is_synced_and_how(synced, project, olga):
    synced.write({"<b>logo.png": b"\x89PNG"})
    synced.sync()
    client = signed_in(olga)
    assert f"/projects/{project.id}/folders" in client.get(f"/projects/{project.id}/files").text
    listing = client.get(f"/projects/{project.id}/folders").text
    assert f"--project {project.id}" in listing and "2 files" in listing
    page = client.get(Folder.objects.get().get_absolute_url()).text
    assert "parking.md" in page and "&lt;b&gt;logo.png" in page
