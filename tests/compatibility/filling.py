import json

from django.conf import settings
from django.core.management import call_command
from django.db import connection, transaction
from drf_spectacular.generators import SchemaGenerator

from loomworks.engagements.models import Designation
from loomworks.teams.creation import create_engagement, create_person, start_membership
from tests.archive.lived_in import live_in
from tests.compatibility.reading import everything_in
from tests.support import acting, api_as, api_path, run_jobs, save


def fill(folder):
    """Lives in a scratch installation, and writes its archive, backup and schema to the folder."""
    settings.ALLOWED_HOSTS.append("testserver")
    call_command("migrate", verbosity=0)
    olga, carl = (create_person(username=name.lower(), display_name=name) for name in ("Olga", "Carl"))
    project = create_engagement(name="Harbour Festival", actor=acting(olga))
    with transaction.atomic():
        start_membership(engagement=project, person=carl, designation=Designation.CONTRIBUTOR, actor=acting(carl))
    live_in(project, olga, carl)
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
