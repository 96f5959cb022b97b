import hashlib
import json

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.management import call_command
from django.db import connection, transaction
from django.test.client import MULTIPART_CONTENT
from drf_spectacular.generators import SchemaGenerator

from loomworks.engagements.models import Designation
from loomworks.teams.creation import create_engagement, create_person, start_membership
from tests.archive.lived_in import live_in
from tests.compatibility.reading import everything_in
from tests.delegation.making import ok
from tests.rendering.producing import produce
from tests.support import acting, api_as, api_path, run_jobs, save
from tests.uploads.steps import save_all

MINUTES = b"""# Minutes of 3 March 2026

## Stage

We agreed to hire the larger stage, because the choir has grown.

Carl to book the stage by 20 March.

Olga to write to the choir by 27 March.
"""


def fill(folder):
    """Lives in a scratch installation, and writes its archive, backup and schema to the folder."""
    settings.ALLOWED_HOSTS.append("testserver")
    settings.EMAIL_HOST = "localhost"  # So that a digest can be chosen. None is sent.
    call_command("migrate", verbosity=0)
    olga, carl = (create_person(username=name.lower(), display_name=name) for name in ("Olga", "Carl"))
    project = create_engagement(name="Harbour Festival", actor=acting(olga))
    with transaction.atomic():
        start_membership(engagement=project, person=carl, designation=Designation.CONTRIBUTOR, actor=acting(carl))
    live_in(project, olga, carl)
    _keep_up(project, olga)
    (mistake,) = save(project, carl, "A line pasted by mistake.")
    erasure = {"confirmation": f"erase {mistake.assertion}", "reason": "Pasted by mistake."}
    assert api_as(olga).post(api_path(project, f"/assertions/{mistake.assertion_id}/erase"), erasure).status_code == 200
    run_jobs()

    call_command("export_project", project.address, folder / "archive.zip")
    call_command("backup", folder / "backup.zip")
    schema = SchemaGenerator().get_schema(public=True)
    (folder / "openapi.json").write_text(json.dumps(schema, separators=(",", ":"), default=str) + "\n")
    expected = everything_in(project.id, olga)
    connection.cursor().execute("VACUUM")
    connection.close()
    return settings.DATA_DIR, expected


def _keep_up(project, olga):
    """A synced folder, its register with a person's changes, a shared agenda, and ways in and out by mail."""
    api, path = api_as(olga), "2026/minutes.md"

    def post(tail, *body, **more):
        response = api.post(api_path(project, tail), *body, **more)
        return None if response.status_code == 204 else ok(response)

    listed = {"path": path, "sha256": hashlib.sha256(MINUTES).hexdigest(), "size": len(MINUTES)}
    folder = post("/folders/compare", {"name": "Minutes", "place": "a" * 16, "files": [listed]})["folder_id"]
    sent = {"place": "a" * 16, "path": path, "file": ContentFile(MINUTES, "minutes.md")}
    post(f"/folders/{folder}/send", sent, content_type=MULTIPART_CONTENT)
    post(f"/folders/{folder}/finish")
    run_jobs()
    save_all(project, olga)
    run_jobs()
    first, _ = ok(api.get(api_path(project, "/register?kind=action")))["results"]
    post("/register/close", {"ids": [first["id"]], "state": "done"})
    post("/register/names", {"name": "Olga", "is_mine": True})
    post(f"/renders/{produce(project, olga, 'agenda').id}/shares", {})
    olga.email = "olga@example.org"
    olga.save(update_fields=["email"])
    ok(api.patch("/api/v1/me/digest", {"frequency": "weekly"}, "application/json"))
    ok(api.post("/api/v1/me/calendar"))
