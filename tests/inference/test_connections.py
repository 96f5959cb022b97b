"""Native code goes round Python's sockets, so the system calls themselves are watched."""

import os
import re
import shutil
import subprocess
import sys

import pytest

from benchmarks.drills.server import OUR_VARIABLES, ROOT
from loomworks.inference import local
from loomworks.inference.local import catalogue, store
from tests.databases import migrated_database
from tests.support import need

WORK = """
from benchmarks.projects import project_of
from loomworks.inference import local
from rooms.memory.search.selectors import search_notes

assert local.fetch(local.MULTILINGUAL)
local.multilingual_embedder().embed(["Ein Hund bellt"])
found = search_notes(engagement=project_of(3)[0], query="When is the delivery?")
assert found.status.ready and not found.pending
local.reranker().scores("Who?", ["Ravi"])
local.reader().answers("Who?", ["Ravi"])
local.entailer().probabilities([("Ravi came", "Somebody came")])
"""


@pytest.mark.slow
def test_a_download_and_a_search_connect_to_the_hub_and_nowhere_else(mock_hub, tmp_path, reranker, reader, entailer):
    need(shutil.which("strace"), "strace")
    (tmp_path / "assets/loomworks").mkdir(parents=True)
    for role in local.ROLES[:4]:
        folder = store.prepared_folder(catalogue.source_of(role))
        (tmp_path / "assets/loomworks" / folder.name).symlink_to(folder)
    shutil.copy(migrated_database(), tmp_path / "loomworks.sqlite3")
    quieting = re.compile("HF_|^DISABLE_TELEMETRY|DO_NOT_TRACK|proxy", re.IGNORECASE)
    env = {k: v for k, v in os.environ.items() if not k.startswith(OUR_VARIABLES) and not quieting.search(k)}
    env |= {"LOOMWORKS_DATA": str(tmp_path), "HF_HOME": str(tmp_path), "HF_ENDPOINT": mock_hub.url}
    watch = ["strace", "-f", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg", "-o", tmp_path / "calls"]
    subprocess.run([*watch, sys.executable, ROOT / "manage.py", "shell", "-v0", "-c", WORK], env=env, check=True)

    addresses = set(re.findall(r'sa_family=AF_INET6?, .*?htons\((\d+)\).*?"(.*?)"', (tmp_path / "calls").read_text()))
    assert addresses == {(str(mock_hub.server_port), "127.0.0.1")}
    for path, agent in mock_hub.requests:
        assert path.rpartition("/")[2] in mock_hub.files
        assert {part.strip().partition("/")[0] for part in agent.split(";")} <= {"unknown", "hf_hub", "python"}
