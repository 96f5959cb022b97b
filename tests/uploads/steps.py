from django.core.files.base import ContentFile

from loomworks.record.visibility import viewing_as
from rooms.memory.decisions import commit_notes
from rooms.memory.selectors import held_versions
from rooms.memory.uploads.actions import upload_file
from rooms.memory.uploads.selectors import get_upload
from tests.support import acting, run_jobs


def receive(project, person, name, data, **options):
    file = ContentFile(data.encode() if isinstance(data, str) else data, name=name)
    return upload_file(engagement=project, actor=acting(person), file=file, **options)


def upload(project, person, name, data, **options):
    received = receive(project, person, name, data, **options)
    run_jobs("read_upload")
    return get_upload(engagement=project, upload_id=received.id)


def held(project):
    return [version.content for version in held_versions(project)]


def save_all(project, person):
    with viewing_as(acting(person)):
        items = [(version.assertion_id, version.number) for version in held_versions(project)]
    return commit_notes(engagement=project, actor=acting(person), items=items)
