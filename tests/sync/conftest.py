"""The real command against the real routes, joined at the transport. The worker runs whenever the command waits."""

import os
import time
from functools import partial
from types import SimpleNamespace

import httpx2
import pytest
from django.test import Client

from loomworks.sync import command, connection, rounds, scan
from rooms.memory.folders.jobs import settle_folders
from tests.delegation.making import token_for
from tests.support import run_jobs


class Site:
    def __init__(self, project, folder, capsys):
        self.project, self.folder, self.capsys = project, folder, capsys
        self.requests, self.pauses, self.meddle = [], [], lambda request, answer: answer()

    def handle(self, request):
        self.requests.append(request)
        return self.meddle(request, partial(self.answer, request))

    def answer(self, request):
        if request.method == "GET":
            run_jobs("read_upload")
            settle_folders()
            run_jobs("settle_folder")
        kind, headers = request.headers.get("Content-Type", ""), {"Authorization": request.headers["Authorization"]}
        reply = Client().generic(request.method, request.url.path, request.read(), kind, headers=headers)
        return httpx2.Response(reply.status_code, headers=dict(reply.headers), content=reply.content)

    def write(self, files, folder=None):
        for path, content in files.items():
            location = (folder or self.folder) / path
            location.parent.mkdir(parents=True, exist_ok=True)
            location.write_bytes(content.encode() if isinstance(content, str) else content)

    def move(self, old, new):
        os.renames(self.folder / old, self.folder / new)

    def sync(self, *flags, folder=None, expect=0):
        """Gives all that it printed."""
        self.requests.clear()
        where = ["--url", "https://testserver", "--project", str(self.project.id)]
        code = command.main([str(folder or self.folder), *where, *flags])
        printed = "".join(self.capsys.readouterr())
        assert code == expect, printed
        return printed

    @property
    def sends(self):
        return sum(request.url.path.endswith("/send") for request in self.requests)


@pytest.fixture
def site(project, olga, tmp_path, monkeypatch, capsys):
    made = Site(project, tmp_path / "minutes", capsys)
    made.folder.mkdir()
    monkeypatch.setenv("LOOMWORKS_TOKEN", token_for(project, olga))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setattr(httpx2, "Client", partial(_client, httpx2.Client, httpx2.MockTransport(made.handle)))
    for module in (command, connection, rounds, scan):
        pause = made.pauses.append if module is connection else lambda seconds: None
        monkeypatch.setattr(module, "time", SimpleNamespace(sleep=pause, time=time.time, monotonic=time.monotonic))
    return made


def _client(real, transport, **options):
    return real(**options | {"trust_env": False, "transport": transport})
