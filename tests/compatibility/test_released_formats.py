"""Whatever a release stored or promised must still hold. Each folder `format-N` is frozen."""

import copy
import json
import shutil
from pathlib import Path

import pytest
from drf_spectacular.generators import SchemaGenerator

from benchmarks.drills.server import Server
from rooms.archive.decisions.importing import import_project
from tests.compatibility.reading import everything_in
from tests.compatibility.schema_breaks import breaks
from tests.databases import manage_all
from tests.support import acting, run_jobs

FIRST = Path(__file__).parent / "format-1"
each_format = pytest.mark.parametrize("folder", sorted(FIRST.parent.glob("format-*")), ids=lambda folder: folder.name)
READ = """
import json
from loomworks.accounts.models import Person
from tests.compatibility.reading import everything_in
print(json.dumps(everything_in({project!r}, Person.objects.get(username="olga"))))
"""


def expected_in(folder):
    return json.loads((folder / "expected.json").read_text())


def as_in(expected, found):
    """An earlier format has nothing to say of what came later."""
    return {key: found[key] for key in expected}


def assert_holds_after(installation, folder, *commands):
    expected = expected_in(folder)
    assert expected["notes"] and expected["files"]
    read = ["shell", "--no-imports", "-c", READ.format(**expected)]
    assert as_in(expected, json.loads(manage_all(installation, *commands, read))) == expected


@each_format
@pytest.mark.slow
def test_its_database_opens_whole(folder, tmp_path):
    installation = Server(tmp_path, LOOMWORKS_ALLOWED_HOSTS="testserver")
    shutil.unpack_archive(folder / "data.zip", installation.data)
    assert_holds_after(installation, folder, ["migrate"], ["verify"])


@each_format
@pytest.mark.slow
def test_its_backup_restores_whole(folder, tmp_path):
    installation = Server(tmp_path, LOOMWORKS_ALLOWED_HOSTS="testserver")
    assert_holds_after(installation, folder, ["restore", str(folder / "backup.zip")])


@each_format
def test_its_archive_imports_whole(folder, otto):
    with (folder / "archive.zip").open("rb") as archive:
        project = import_project(archive=archive, actor=acting(otto))
    run_jobs("read_notes")  # An archive has people's corrections, and not the readings that they apply to.
    expected, found = expected_in(folder), everything_in(project.id, otto)
    assert set(expected.pop("hashes")) < set(found.pop("hashes")) and as_in(expected, found) == expected


@each_format
def test_nothing_in_its_api_is_broken(folder):
    current = json.loads(json.dumps(SchemaGenerator().get_schema(public=True), default=str))
    assert list(breaks(json.loads((folder / "openapi.json").read_text()), current)) == []


@pytest.mark.parametrize(
    ("change", "named"),
    [
        (lambda schema: schema["paths"].pop("/operator/converse"), "is gone"),
        (lambda schema: schema["components"]["schemas"]["Note"]["properties"].pop("content"), ".content is gone"),
        (lambda schema: schema["components"]["schemas"]["Note"]["properties"]["version"].update(type="string"), "type"),
        (lambda schema: schema["components"]["schemas"]["EraseRequest"]["required"].append("extra"), "required"),
        (
            lambda schema: schema["components"]["schemas"]["EraseRequest"]["properties"]["reason"].update(maxLength=5),
            "fewer",
        ),
    ],
)
def test_the_comparison_notices_a_break(change, named):
    old = json.loads((FIRST / "openapi.json").read_text())
    change(new := copy.deepcopy(old))
    assert named in next(breaks(old, new))
