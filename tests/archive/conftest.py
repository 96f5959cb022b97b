import hashlib
import json
from uuid import uuid4

import pytest

from tests.archive.lived_in import live_in
from tests.archive.test_moving import archive_of, contents, rows
from tests.support import save


@pytest.fixture(autouse=True)
def own_file_store(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"


@pytest.fixture
def lived_in(project, olga, carl):
    return live_in(project, olga, carl)


@pytest.fixture
def foreign(project, olga):
    """An archive from elsewhere: this project's, with fresh ids throughout and its chain hashed again."""
    save(project, olga, "The venue is Hall B.")
    members = {name: content.decode() for name, content in contents(archive_of(project)).items()}
    ids = {
        row["id"]
        for name in members
        if name.startswith("tables/")
        for row in map(json.loads, members[name].splitlines())
    }
    for old in {*ids, str(project.id), str(olga.id)}:
        new = str(uuid4())
        members = {name: content.replace(old, new) for name, content in members.items()}
    events, previous = sorted(rows(members, "record.event"), key=lambda row: row["position"]), ""
    for event in events:
        event["body"] = json.dumps(json.loads(event["body"]) | {"previous": previous})
        event["hash"] = previous = hashlib.sha256(event["body"].encode()).hexdigest()
    members["tables/record.event.jsonl"] = "".join(json.dumps(event) + "\n" for event in events)
    manifest = json.loads(members["manifest.json"])
    manifest["project"]["head_hash"] = previous
    return members | {"manifest.json": json.dumps(manifest)}
