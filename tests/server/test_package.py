import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from benchmarks.drills.server import ROOT, Server, api_path
from benchmarks.drills.traffic import confirm, draft, produced
from tests.databases import migrated

pytestmark = pytest.mark.slow

DOCUMENT = b"# Site\n\nThe marquee seats 200 people.\n\n## Power\n\nThe generator needs diesel daily.\n"


def test_the_installed_wheel_runs_the_whole_main_job(tmp_path):
    """Then it is backed up while it runs, stopped with SIGTERM, and restored, which runs the wheel's migrations."""
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, ROOT], check=True, capture_output=True
    )
    venv.create(home := tmp_path / "venv")
    # It borrows the locked libraries, which saves a download. Loomworks itself is not among them.
    next(home.glob("lib/*/site-packages")).joinpath("libraries.pth").write_text(sysconfig.get_path("purelib"))
    install = ["-m", "pip", "install", "--quiet", "--no-index", *tmp_path.glob("*.whl")]
    subprocess.run([home / "bin/python", *install], check=True)

    with migrated(Server(tmp_path / "elsewhere", [str(home / "bin/loomworks")])) as server:
        assert Path(server.manage("shell", "--no-imports", "-c", "import rooms; print(rooms.__file__)")).is_relative_to(
            home
        )
        client = server.person()
        assert b"Loomworks" in client.send("/sign-in")[1] and client.send("/static/css/loomworks.css")[0] == 200
        project = client.project()
        client.settled(api_path(project, f"/uploads/{client.upload(project, 'site.md', DOCUMENT)['id']}"), "done")
        held = client.every(api_path(project, "/assertions?state=held"))
        client.call(api_path(project, "/assertions/commit"), {"items": [{"id": n["id"], "version": 1} for n in held]})
        reply = client.call(
            "/operator/converse", {"engagement_id": project, "message": "How many people does the marquee seat?"}
        )
        assert "200 people" in reply["companion_message"]
        client.call(api_path(project, "/manifestations"), {})
        confirm(client, project, shape := draft(client, project))
        render = produced(client, project, shape)
        for form in ("md", "html", "pdf", "docx"):
            assert client.send(api_path(project, f"/renders/{render['id']}/download/{form}"))[0] == 200
        server.manage("verify")
        client.save(project, [f"Stall {n} is let." for n in range(500)])  # Indexing them writes during the backup.
        server.manage("backup", str(backup := tmp_path / "backup.zip"))
    assert server.process.returncode == 0 and server.health() is None
    assert "The record is whole." in Server(tmp_path / "restored", server.command).manage("restore", str(backup))
