"""The command on the person's machine: what it sends, and how it meets a bad network."""

import os
import subprocess
import sys
import unicodedata
from itertools import count
from pathlib import Path

import httpx2
import pytest

from loomworks.sync import command, scan
from loomworks.sync.reasons import Reason
from rooms.memory.folders.models import PATH_LIMIT, Folder
from rooms.memory.uploads import bundles
from rooms.memory.uploads.models import Drop, Upload
from rooms.memory.uploads.readers import limits, sniffing
from tests.support import run_jobs, signed_in
from tests.uploads.steps import held

NOTE = "The gates open at noon."


def test_the_limits_are_the_servers():
    assert (scan.LARGEST_FILE, scan.LONGEST_PATH, scan.CLUTTER) == (limits.FILE_BYTES, PATH_LIMIT, bundles.CLUTTER)
    assert {suffix for suffixes in sniffing.EXTENSIONS.values() for suffix in suffixes} <= scan.DOCUMENTS


def test_what_is_hidden_or_ignored_is_passed_over_and_the_rest_is_named(site, tmp_path):
    site.write(
        {".git/info/exclude": "mine.md", ".gitignore": "*.csv\n/minutes/top.md\n!\n", "secret.md": NOTE}, tmp_path
    )
    passed_over = [".env", ".obsidian/a.md", "~$plan.docx", "mine.md", "top.md", "a.csv", "drafts/keep.md", "b/x.md"]
    sent = ["plan.md", "b/top.md", "b/keep.csv", "c/x.md"]
    left_out = {
        **{"tool.py": Reason.OTHER_KIND, "plan.docx.crdownload": Reason.OTHER_KIND, "old.doc": Reason.CONVERT},
        **{"all.zip": Reason.ZIP, "huge.pdf": Reason.TOO_LARGE, "blank.md": Reason.EMPTY},
    }
    site.write(dict.fromkeys([*passed_over, *sent, *left_out, ".cloud.docx.icloud"], NOTE))
    site.write({".loomworksignore": "drafts/\n!drafts/keep.md", "b/.gitignore": "\ufeffx.md\r\n!keep.csv\r\n"})
    os.truncate(site.folder / "huge.pdf", scan.LARGEST_FILE + 1)
    os.truncate(site.folder / "blank.md", 0)
    (site.folder / "link.md").symlink_to(tmp_path / "secret.md")
    (site.folder / "up").symlink_to(tmp_path)
    os.mkfifo(site.folder / "pipe.md")
    found = scan.scan_folder(site.folder)
    assert sorted(found.files) == sorted(sent)
    more = {"link.md": Reason.LINK, "up": Reason.LINK, "cloud.docx": Reason.ONLINE_ONLY, "pipe.md": Reason.OTHER_KIND}
    assert found.left_out == left_out | more
    printed = site.sync("--dry-run")
    assert all(path in printed for path in [*sent, *found.left_out]) and ".env" not in printed
    assert not Folder.objects.exists()


def test_gits_own_settings_are_followed(site):
    config = "[core]\n\tbare = false\n\t\tignorecase = true\n  excludesFile = .mine\n"
    site.write({".git/config": config, ".mine": "Private*", "PRIVATE notes.md": NOTE, "Plan.md": NOTE})
    assert list(scan.scan_folder(site.folder).files) == ["Plan.md"]


def test_a_file_that_is_there_but_not_read_is_not_deleted(site, project, monkeypatch):
    site.write({"cloud.md": NOTE, "saving.md": "Parking is free.", "other.md": "Dogs are welcome."})
    site.sync()
    site.move("cloud.md", ".cloud.md.icloud")
    site.write({"saving.md": "Parking"})
    monkeypatch.setattr(scan.time, "sleep", lambda seconds: site.write({"saving.md": "Parking costs"}))
    assert "still being written" in site.sync()
    assert (site.sends, len(held(project))) == (0, 3)


def test_a_name_is_the_same_however_its_accents_are_stored(site):
    composed, apart = (unicodedata.normalize(form, "Réunion été.md") for form in ("NFC", "NFD"))
    site.write({apart: NOTE, os.fsdecode(b"caf\xe9\x1b.md"): "Parking is free."})
    assert "\x1b" not in site.sync()
    site.move(apart, composed)
    assert "2 files unchanged" in site.sync()


def test_an_unreadable_file_fails_one_run_and_is_named_in_the_rest(site, project):
    site.write({"scan.pdf": b"%PDF-1.4 broken", "plan.md": NOTE})
    assert "scan.pdf” could not be read" in site.sync("--quiet", expect=1)
    assert "scan.pdf" in site.sync()
    assert (site.sync("--quiet"), site.sends, held(project)) == ("", 0, [NOTE])


def test_every_reply_lost_once_doubles_nothing(site, project):
    turns = count()

    def lose(request, answer):
        reply = answer()
        if next(turns) % 2 == 0:
            raise httpx2.ReadError("Connection reset")
        return reply

    site.meddle = lose
    site.write({"plan.md": NOTE})
    site.sync()
    assert (site.sends, Upload.objects.count(), Drop.objects.count(), Folder.objects.count()) == (2, 1, 1, 1)
    assert held(project) == [NOTE]


def test_it_waits_as_long_as_the_rate_limit_says(site, project):
    replies = [httpx2.Response(429, headers={"Retry-After": "17"}), httpx2.Response(502, text="Bad gateway")]
    site.meddle = lambda request, answer: replies.pop(0) if replies else answer()
    site.write({"plan.md": NOTE})
    site.sync()
    assert (site.pauses, held(project)) == ([17, 1], [NOTE])


@pytest.mark.parametrize(
    ("reply", "code", "words"),
    [
        (httpx2.Response(307, headers={"Location": "https://elsewhere.example/"}), 2, "not followed"),
        (httpx2.Response(200, text="<html>Sign in to the wifi"), 2, "Check --url"),
        (httpx2.Response(401, json={"code": "x", "detail": "This token is unknown."}), 2, "token is unknown"),
        (httpx2.Response(503), 75, "Run it again later"),
    ],
)
def test_a_server_that_will_not_take_it(site, reply, code, words):
    site.meddle = lambda request, answer: reply
    assert words in site.sync(expect=code)
    assert {request.url.host for request in site.requests} == {"testserver"}


def test_a_proxys_size_limit_stops_only_the_large_file(site, project):
    site.meddle = lambda request, answer: httpx2.Response(413) if len(request.read()) > 5_000 else answer()
    site.write({"plan.md": NOTE, "long.md": "Words. " * 1_000})
    assert "long.md: the server, or a proxy" in site.sync(expect=1)
    assert held(project) == [NOTE]


def test_a_watch_syncs_each_change_and_outlasts_an_unplugged_drive(site, project, monkeypatch, tmp_path):
    def rest():
        pass

    steps = [
        *(lambda: site.write({"more.md": "Parking is free."}), rest, rest),
        *(lambda: site.folder.rename(tmp_path / "away"), rest, site.folder.mkdir, rest, rest),
        *(lambda: (tmp_path / "away").rename(site.folder), rest),
    ]

    def sleep(seconds):
        if not steps:
            raise KeyboardInterrupt
        steps.pop(0)()

    monkeypatch.setattr(command.time, "sleep", sleep)
    site.write({"plan.md": NOTE})
    site.sync("--watch", "--allow-deletions")
    assert (site.sends, held(project)) == (2, [NOTE, "Parking is free."])


def test_it_makes_no_data_folder_or_key(tmp_path):
    environment = {"HOME": str(tmp_path), "LOOMWORKS_DATA": str(tmp_path / "data"), "DATABASE_URL": "nonsense"}
    arguments = ["sync", ".", "--url", "http://127.0.0.1", "--project", "0" * 32]
    manage = [sys.executable, Path(__file__).parents[2] / "manage.py", *arguments]
    done = subprocess.run(manage, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, "LOOMWORKS_TOKEN" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_the_inbox_credits_the_agent_that_synced(site, olga):
    site.write({"gates.md": "Gates open at nine."})
    site.sync()
    run_jobs("read_notes")
    client = signed_in(olga)
    for page in ("/inbox", Drop.objects.get().get_absolute_url()):
        assert "added by scout, for olga" in client.get(page).text.lower()
