from dataclasses import replace

from loomworks.jobs.models import Job
from loomworks.record.verification import verify_engagement
from loomworks.teams.notifications.models import Notification
from rooms.memory.selectors import held_versions, standing_versions
from rooms.memory.uploads import jobs, upgrades
from rooms.memory.uploads.models import Upload
from rooms.memory.uploads.readers.blocks import UnreadableFile
from rooms.memory.uploads.readers.formats import read_file
from tests.support import run_jobs
from tests.uploads.steps import save_all, upload


def worse_reader(*, name, data, **options):
    if name == "refused.txt":
        raise UnreadableFile("Save it in another format.")
    reading = read_file(name=name, data=data)
    return replace(reading, passages=[replace(p, text=p.text.replace("850 kg", "850")) for p in reading.passages])


def test_what_a_better_reader_reads_differently_is_held_once_and_nothing_saved_changes(project, olga, monkeypatch):
    files = {
        "load.txt": "The lift takes 850 kg.\n\nKeep it shut.",
        "same.txt": "Tea is free.",
        "refused.txt": "No dogs.",
    }
    with monkeypatch.context() as earlier:
        earlier.setattr(jobs, "read_file", worse_reader)
        for name, text in files.items():
            upload(project, olga, name, text)
    saved = save_all(project, olga)
    Upload.objects.update(reader_version=0)
    Notification.objects.all().delete()
    for _ in range(2):
        upgrades.queue_rereading()
        run_jobs("reread_uploads", "read_upload")
    assert [(v.number, v.content) for v in held_versions(project)] == [(2, "The lift takes 850 kg."), (1, "No dogs.")]
    assert list(standing_versions(project)) == saved
    assert Notification.objects.get().message == "2 files have been read again, by a better reader: 2 notes are held."
    assert (Upload.objects.count(), Job.objects.filter(kind="reread_uploads").count()) == (5, 0)
    assert verify_engagement(project).problem is None
