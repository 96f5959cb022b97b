import codecs

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.client import MULTIPART_CONTENT
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from loomworks.errors import Forbidden
from loomworks.jobs.actions import retry_job
from loomworks.record.verification import verify_engagement
from rooms.memory.selectors import held_versions
from rooms.memory.uploads import holding
from rooms.memory.uploads.actions import upload_file
from rooms.memory.uploads.models import Upload
from rooms.memory.uploads.readers import limits
from rooms.memory.uploads.readers.formats import READERS
from rooms.memory.uploads.readers.labels import FORMAT_LABELS
from tests.support import acting, api_as, api_path, outside_agent, run_jobs, signed_in
from tests.uploads.builders import pdf, sample
from tests.uploads.steps import held, upload

HTMX = {"HX-Request": "true"}


def post(client, project, name, data):
    return client.post(api_path(project, "/uploads"), {"file": SimpleUploadedFile(name, data)}, MULTIPART_CONTENT)


def test_a_file_becomes_held_notes_credited_to_the_reader_and_its_uploader(project, dana):
    client = api_as(dana)
    started = post(client, project, "guide.md", sample("guide.md"))
    assert (started.status_code, started.json()["state"]) == (202, "processing")
    run_jobs("read_upload")
    read = client.get(api_path(project, f"/uploads/{started.json()['id']}")).json()
    assert (read["state"], read["error"], read["held"]) == ("done", "", 13)
    note = held_versions(project)[1]
    assert (note.author_name, note.how, note.assertion.source.name) == ("File reader, for Dana", "uploaded", "guide.md")
    assert (note.assertion.heading[-1], note.assertion.place, note.layout["form"]) == ("Opening up", 2, "item")
    assert verify_engagement(project).problem is None


def test_of_four_files_dropped_together_two_are_read_and_two_are_reported_by_name(project, olga):
    files = {
        "good.txt": b"The ferry leaves at noon.",
        "cut.pdf": pdf("Hello.")[:900],
        "empty.txt": b"",
        "marked.txt": codecs.BOM_UTF8 + b"The pier is closed.",
    }
    client = signed_in(olga)
    dropped = {"file": [SimpleUploadedFile(name, data) for name, data in files.items()]}
    assert client.post(reverse("uploads:add", args=[project.id]), dropped, headers=HTMX).status_code == 200
    run_jobs("read_upload")
    assert held(project) == ["The ferry leaves at noon.", "The pier is closed."]
    page = client.get(reverse("uploads:list", args=[project.id])).text
    assert "“cut.pdf” could not be read. The PDF is damaged or cut short." in page
    assert "“empty.txt” could not be read. It is empty." in page
    assert "Retry" not in page


def test_a_file_over_the_limit_is_refused_at_once_and_does_not_stop_the_others(project, olga, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    refused = post(api_as(olga), project, "big.txt", b"a" * 11)
    assert (refused.status_code, Upload.objects.count()) == (413, 0)
    dropped = {"file": [SimpleUploadedFile("big.txt", b"a" * 11), SimpleUploadedFile("small.txt", b"Hello.")]}
    page = signed_in(olga).post(reverse("uploads:add", args=[project.id]), dropped, headers=HTMX).text
    assert "“big.txt” is" in page
    assert [each.name for each in Upload.objects.all()] == ["small.txt"]


def test_a_store_that_refuses_the_file_leaves_nothing_behind(project, olga, monkeypatch):
    def full(*args):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(FileSystemStorage, "_save", full)
    response = post(api_as(olga), project, "a.txt", b"Hello.")
    assert (response.status_code, response.json()["code"], Upload.objects.count()) == (507, "disk_full", 0)


def test_each_paste_is_a_source_of_its_own(project, olga):
    for text in ("Item\tPrice\nBread\t3\n", "The pier is closed."):
        assert api_as(olga).post(api_path(project, "/uploads/text"), {"text": text}).status_code == 202
    run_jobs("read_upload")
    assert held(project) == ["Item: Bread; Price: 3", "The pier is closed."]
    assert [each.number for each in Upload.objects.all()] == [1, 1]


def test_a_retry_carries_on_where_the_job_stopped(project, olga, monkeypatch):
    lines = [f"Stall {number} sells fish." for number in range(7)] * 2
    batches, store = iter([True, True, False]), holding.store_rows

    def sometimes(*args):
        if not next(batches, True):
            raise OSError(5, "Input/output error")
        store(*args)

    monkeypatch.setattr(holding, "BATCH_WEIGHT", 4)
    monkeypatch.setattr(holding, "store_rows", sometimes)
    stopped = upload(project, olga, "stalls.txt", "\n\n".join(lines))
    assert (stopped.state, held(project)) == ("failed", lines[:8])
    retry_job(engagement=project, job=stopped.job, actor=acting(olga))
    run_jobs("read_upload")
    assert held(project) == lines
    assert Upload.objects.get().counts == {"new": 14}


def test_the_original_is_served_whole_and_cannot_run(project, olga, otto):
    data = b"<html><script>alert(1)</script><p>Hello.</p></html>"
    url = reverse("uploads:original", args=[project.id, upload(project, olga, 'a"<b>.html', data).id])
    response = signed_in(olga).get(url)
    assert b"".join(response.streaming_content) == data
    assert response["Content-Type"] == "application/octet-stream"
    assert response["Content-Disposition"].startswith("attachment")
    assert response["Content-Security-Policy"].startswith("sandbox")
    assert signed_in(otto).get(url).status_code == 404


def test_an_outsider_and_an_agent_cannot_upload(project, olga, otto):
    assert post(api_as(otto), project, "a.txt", b"Hello.").status_code == 404
    with pytest.raises(Forbidden):
        upload_file(engagement=project, actor=outside_agent(project, olga), file=ContentFile(b"Hello.", name="a.txt"))


def test_verify_notices_an_altered_original(project, olga):
    stored = upload(project, olga, "a.txt", "Hello.").original.name
    with default_storage.open(stored, "wb") as file:
        file.write(b"Jello.")
    assert "has been altered" in verify_engagement(project).problem.detail


def test_pages_and_routes_make_the_same_queries_for_one_as_for_many(project, olga):
    client, api = signed_in(olga), api_as(olga)

    def queries(latest):
        with CaptureQueriesContext(connection) as captured:
            for url in (reverse("uploads:list", args=[project.id]), latest.get_absolute_url()):
                assert client.get(url).status_code == 200
            for tail in ("/uploads", f"/uploads/{latest.id}/passages"):
                assert api.get(api_path(project, tail)).status_code == 200
        return len(captured)

    first = upload(project, olga, "one.txt", "Hello.")
    queries(first)
    few = queries(first)
    upload(project, olga, "two.txt", "Hello.")
    assert queries(upload(project, olga, "many.txt", "\n\n".join(f"Stall {n}." for n in range(500)))) == few


def test_every_format_has_a_label():
    assert set(FORMAT_LABELS) == set(READERS)
