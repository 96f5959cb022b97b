import io
import zipfile

import pytest
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import MULTIPART_CONTENT
from django.urls import reverse

from loomworks.jobs.runner import run_job
from loomworks.record.verification import verify_engagement
from loomworks.teams.notifications.models import Notification
from rooms.memory.selectors import held_versions
from rooms.memory.uploads import bundles, jobs
from rooms.memory.uploads.drops import finish_stalled_drops
from rooms.memory.uploads.models import Upload
from rooms.memory.uploads.readers import limits
from rooms.memory.uploads.selectors import get_upload
from tests.support import api_as, api_path, run_jobs, signed_in
from tests.uploads.steps import held, receive, save_all, upload

YEARS = {"2025/minutes.txt": "The fair has 40 stalls.", "2026/minutes.txt": "The fair has 55 stalls."}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as bundle:
        for path, content in files.items():
            bundle.writestr(path, content)
    return packed.getvalue()


def folder(files):
    return {"file": [SimpleUploadedFile("f", text.encode()) for text in files.values()], "path": list(files)}


def told():
    return list(Notification.objects.values_list("message", flat=True))


def sources(project):
    return {version.assertion.source.name: version.content for version in held_versions(project)}


def test_a_folder_keeps_its_paths_and_is_one_notification(project, olga):
    sent = folder({**YEARS, "empty.txt": "", ".git/config": "secret", "2026/~$minutes.docx": "lock"})
    drop = api_as(olga).post(api_path(project, "/drops"), sent, MULTIPART_CONTENT).json()
    run_jobs("read_upload")
    assert (sources(project), told()) == (YEARS, ["2 files have been read: 2 notes are held. 1 could not be read."])
    read = api_as(olga).get(api_path(project, f"/drops/{drop['id']}")).json()
    assert read["finished_at"]
    assert [each["state"] for each in read["uploads"]] == ["done", "done", "failed"]
    assert "“empty.txt” could not be read. It is empty." in signed_in(olga).get(Notification.objects.get().url).text


def test_many_files_are_one_row_on_the_page(project, olga):
    sent = folder({f"{n}.txt": f"Stall {n} sells fish." for n in range(7)})
    page = signed_in(olga).post(reverse("uploads:add", args=[project.id]), sent, headers={"HX-Request": "true"}).text
    assert (page.count("<li"), "7 files" in page) == (1, True)


def test_a_drop_whose_last_job_fails_is_still_finished(project, olga, monkeypatch):
    drop = api_as(olga).post(api_path(project, "/drops"), folder(YEARS), MULTIPART_CONTENT).json()
    run_job(drop["uploads"][0]["job_id"])
    finish_stalled_drops()
    assert told() == []
    monkeypatch.setattr(jobs, "original_bytes", lambda upload: 1 / 0)
    run_jobs("read_upload")
    finish_stalled_drops()
    assert any(message.endswith("1 note is held. 1 could not be read.") for message in told())


def test_a_zip_is_done_when_its_files_are_and_only_they_are_kept(project, olga):
    sent = receive(project, olga, "all.zip", zipped({**YEARS, "__MACOSX/._a": "x", "../../up.txt": "Tea is free."}))
    run_job(sent.job_id)
    assert get_upload(engagement=project, upload_id=sent.id).state == "processing"
    run_jobs("read_upload")
    assert get_upload(engagement=project, upload_id=sent.id).state == "done"
    assert sources(project) == {**YEARS, "up.txt": "Tea is free."}
    assert (told(), default_storage.exists(sent.original.name)) == (
        ["3 files have been read: 3 notes are held."],
        False,
    )
    save_all(project, olga)
    upload(project, olga, "later.zip", zipped({**YEARS, "2026/minutes.txt": "The fair has 60 stalls."}))
    assert [(v.number, v.content) for v in held_versions(project)] == [(2, "The fair has 60 stalls.")]
    assert verify_engagement(project).problem is None


@pytest.mark.parametrize(("limit", "cause"), [("FILES", "has 2 files"), ("UNPACKED_BYTES", "unpacks to more than")])
def test_a_zip_over_a_limit_is_refused_whole(project, olga, monkeypatch, limit, cause):
    monkeypatch.setattr(bundles, limit, 1)
    assert cause in upload(project, olga, "all.zip", zipped(YEARS)).error
    assert Upload.objects.count() == 1


def test_what_cannot_safely_be_unpacked_is_named_and_left_out(project, olga, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 5_000)
    data = bytearray(
        zipped({"a.txt": "Tea is free.", "big.txt": "a" * 9_000, "in.zip": zipped(YEARS), "z.txt": "a" * 9_000})
    )
    size = data.rindex(b"PK\x01\x02") + 24
    data[size : size + 4] = (10).to_bytes(4, "little")  # The last entry now understates its size.
    read = upload(project, olga, "all.zip", bytes(data))
    assert held(project) == ["Tea is free."]
    assert [warning.split(" was left out. It is ")[1][:7] for warning in read.warnings] == [
        "larger ",
        "a zip i",
        "damaged",
    ]
    assert "unusual way" in upload(project, olga, "b.zip", zipped(YEARS, zipfile.ZIP_BZIP2)).error
