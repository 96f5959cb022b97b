"""Archives and backups, between real installations."""

import io
import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test.client import MULTIPART_CONTENT

from benchmarks.drills.server import Server
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement, Membership
from loomworks.errors import Refusal
from loomworks.record.verification import verify_engagement
from rooms.archive.decisions.importing import import_project
from rooms.archive.exporting import export_project
from tests.databases import manage_all, migrated
from tests.support import acting, api_as, api_path, save

CHANGED_BY_AN_IMPORT = ("record.event", "engagements.membership", "record.agentsession")


def archive_of(project):
    export_project(engagement=project, to=(file := io.BytesIO()))
    return file.getvalue()


def contents(archive):
    with zipfile.ZipFile(io.BytesIO(archive)) as bundle:
        return {name: bundle.read(name) for name in bundle.namelist()}


def packed(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as bundle:
        for name, content in members.items():
            bundle.writestr(name, content)
    return file.getvalue()


def rows(members, table):
    return [json.loads(line) for line in members[f"tables/{table}.jsonl"].splitlines()]


def through(installation, archive, project):
    """Import into another installation, verify there, and export again."""
    arriving, leaving = installation.log.with_name("in.zip"), installation.log.with_name("out.zip")
    arriving.write_bytes(archive)
    manage_all(
        installation,
        ["migrate"],
        ["adduser", "olga"],
        ["import_project", str(arriving), "--operator", "olga"],
        ["verify"],
        ["export_project", str(project.id), str(leaving)],
    )
    return leaving.read_bytes()


@pytest.mark.slow
def test_a_round_trip_through_both_databases_keeps_every_row_file_and_hash(project, lived_in, postgres, tmp_path):
    first = archive_of(project)
    second = through(Server(tmp_path / "postgres", DATABASE_URL=postgres.new_database()), first, project)
    before, after = contents(first), contents(through(migrated(Server(tmp_path / "sqlite")), second, project))
    assert set(before) == set(after) and sum(name.startswith("files/") for name in before) >= 9
    for name in set(before) - {"manifest.json"}:
        table = name.removeprefix("tables/").removesuffix(".jsonl")
        if name.startswith("files/"):
            assert before[name] == after[name]
        elif table not in CHANGED_BY_AN_IMPORT:
            assert rows(before, table) == rows(after, table)
    events = rows(after, "record.event")
    assert all(event in events for event in rows(before, "record.event"))
    assert sum(row["ended_at"] is None for row in rows(after, "engagements.membership")) == 1


def test_an_archive_carries_grant_terms_and_no_tokens_or_conversations(project, olga, lived_in):
    members = contents(archive_of(project))
    everything = b"".join(members.values())
    assert b"produce_specification" in members["tables/record.event.jsonl"] and rows(members, "record.agentsession")
    assert set(json.loads(members["manifest.json"])["people"].values()) == {"Olga", "Carl"}
    for private in (b"What is the vault password?", olga.password.encode(), olga.tokens.first().digest.encode()):
        assert private not in everything
    assert not [name for name in members if "companion" in name or "secret" in name]


def test_imported_people_are_placeholders_whatever_their_name(foreign, olga, otto):
    file = SimpleUploadedFile("project.zip", packed(foreign))
    response = api_as(otto).post("/api/v1/archives", {"file": file}, MULTIPART_CONTENT)
    imported = Engagement.objects.get(id=response.json()["id"])
    namesake = Person.objects.get(display_name="Olga", is_placeholder=True)
    assert not namesake.is_active and verify_engagement(imported).is_whole
    assert [each.person for each in Membership.objects.filter(engagement=imported, ended_at=None)] == [otto]
    assert api_as(olga).get(api_path(imported, "/assertions")).status_code == 404
    assert api_as(otto).get(api_path(imported, "/assertions?state=committed")).json()["results"][0]["author"] == "Olga"


def swap(members, name, old, new):
    assert old in members[name]
    return members | {name: members[name].replace(old, new)}


def test_a_bad_archive_is_refused_with_its_cause_and_leaves_nothing(foreign, project, olga, otto):
    (ours,) = save(project, olga, "Ours alone.")
    text, versions = "tables/record.text.jsonl", "tables/memory.assertionversion.jsonl"
    (their_person,) = json.loads(foreign["manifest.json"])["people"]
    bad = {
        "not a zip": b"hello",
        "cut short": packed(foreign)[:-100],
        "no manifest": packed({"readme.txt": "hello"}),
        "already in this installation": archive_of(project),
        "newer release": packed(swap(foreign, "manifest.json", '"version": 2', '"version": 3')),
        "event \\d+: its text was changed": packed(swap(foreign, text, "Hall B", "Hall Z")),
        "damaged": packed(foreign | {text: "{"}),
        "number of rows": packed(foreign | {text: ""}),
        "text that is not in the archive": packed(
            swap(foreign, versions, rows(foreign, "memory.assertionversion")[0]["text_id"], str(ours.text_id))
        ),
        "something in another project": packed(
            swap(foreign, versions, '"layout": {}', f'"layout": {{"x": "{ours.id}"}}')
        ),
        "other accounts": packed(swap(foreign, "manifest.json", their_person, str(olga.id))),
    }
    before = (Engagement.objects.count(), Person.objects.count())
    for cause, archive in bad.items():
        with pytest.raises(Refusal, match=cause):
            import_project(archive=io.BytesIO(archive), actor=acting(otto))
        assert (Engagement.objects.count(), Person.objects.count()) == before


@pytest.mark.slow
def test_a_backup_restores_onto_the_other_database_and_never_over_anything(project, lived_in, postgres, tmp_path):
    call_command("backup", backup := tmp_path / "backup.zip", stdout=io.StringIO())
    restored = Server(tmp_path / "restored", DATABASE_URL=postgres.new_database())
    assert Engagement.objects.get(id=project.id).head_hash in restored.manage("restore", str(backup))
    restored.manage("backup", str(again := tmp_path / "again.zip"))
    before, after = contents(backup.read_bytes()), contents(again.read_bytes())
    for name in set(before) - {"manifest.json"}:
        parse = json.loads if name.startswith("tables/") else bytes
        assert list(map(parse, before[name].splitlines())) == list(map(parse, after[name].splitlines())), name
    with pytest.raises(RuntimeError, match="overwrites nothing"):
        restored.manage("restore", str(backup))
