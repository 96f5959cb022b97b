import codecs

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import MULTIPART_CONTENT

from loomworks.errors import Forbidden
from loomworks.record.verification import verify_engagement
from rooms.memory.selectors import held_versions
from rooms.memory.uploads.actions import upload_file
from rooms.memory.uploads.models import Upload
from tests.support import api_as, api_path, outside_agent, run_jobs
from tests.uploads.builders import sample


def post(client, project, name, data):
    return client.post(api_path(project, "/uploads"), {"file": SimpleUploadedFile(name, data)}, MULTIPART_CONTENT)


def test_a_file_becomes_held_notes_credited_to_the_reader_and_its_uploader(project, dana):
    client = api_as(dana)
    started = post(client, project, "guide.md", sample("guide.md"))
    assert (started.status_code, started.json()["state"]) == (202, "processing")
    run_jobs("read_upload")
    upload = client.get(api_path(project, f"/uploads/{started.json()['id']}")).json()
    assert (upload["state"], upload["error"], upload["held"]) == ("done", "", 13)
    note = held_versions(project)[1]
    assert (note.author_name, note.how, note.assertion.source.name) == ("File reader, for Dana", "uploaded", "guide.md")
    assert (note.assertion.heading[-1], note.assertion.place, note.layout["form"]) == ("Opening up", 2, "item")
    assert verify_engagement(project).problem is None
