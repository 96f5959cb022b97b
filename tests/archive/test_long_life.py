"""One project through an ordinary run of acts, with a move to another installation in the middle."""

import io
import shutil

from django.core.management import call_command

from loomworks.jobs.models import Job
from loomworks.record.verification import verify_engagement
from loomworks.teams.creation import create_engagement, create_person
from loomworks.teams.decisions.membership import (
    archive_engagement,
    leave_engagement,
    rename_engagement,
    restore_engagement,
)
from rooms.archive.decisions.importing import import_project
from rooms.memory.conflicts.models import Flag
from rooms.memory.room.decisions import move_note
from tests.archive.erasing import erase
from tests.archive.test_erasing import places_holding
from tests.archive.test_moving import archive_of
from tests.rendering.producing import produce
from tests.support import acting, api_as, api_path, hold, run_jobs, save, signed_in
from tests.uploads.steps import receive, upload


def test_the_record_stays_whole(transactional_db, project, olga, carl, lived_in, settings):
    other = create_engagement(name="Winter Market", actor=acting(olga))
    for source, target in ((project, other), (other, project)):
        (note,) = hold(source, olga, "The stall fee is forty euros.")
        move_note(engagement=source, actor=acting(olga), assertion_id=note.assertion_id, version=1, target_id=target.id)
    rename_engagement(engagement=project, actor=acting(olga), name="Quay Festival")
    receive(project, carl, "late.txt", "The band plays at nine.")
    leave_engagement(engagement=project, actor=acting(carl))
    assert erase(project, olga, f"/assertions/{lived_in.secret.id}", f"erase {lived_in.secret}").status_code == 200
    archive_engagement(engagement=project, actor=acting(olga))
    archive, flags = archive_of(project), Flag.objects.filter(engagement=project).count()

    call_command("flush", interactive=False)
    shutil.rmtree(settings.MEDIA_ROOT)
    ines = create_person(username="ines")
    project = import_project(archive=io.BytesIO(archive), actor=acting(ines))
    restore_engagement(engagement=project, actor=acting(ines))
    unfinished = Job.objects.get(kind="read_upload", state=Job.State.FAILED)
    assert api_as(ines).post(api_path(project, f"/jobs/{unfinished.id}/retry")).status_code == 202
    run_jobs()
    assert Flag.objects.count() >= flags > 0 and not Job.objects.filter(state=Job.State.FAILED)
    upload(project, ines, "wharfinger.md", "# Site\n\nThe marquee belongs to Xylophone Holdings, who want it clean.")
    save(project, ines, "Parking is free.")
    assert produce(project, ines).state == "produced"
    assert erase(project, ines, f"/sources/{lived_in.source.id}", "erase wharfinger.md").status_code == 200
    for page in ("memory", "manifestation", "shaping", "rendering"):
        assert signed_in(ines).get(f"/projects/{project.id}/{page}").status_code == 200
    assert verify_engagement(project).problem is None
    assert not places_holding("xylophone") and not places_holding("zanzibarquartz")
