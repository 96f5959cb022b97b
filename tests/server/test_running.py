import socket

import pytest

from benchmarks.drills.server import Server


def test_a_port_in_use_is_named(tmp_path):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        pytest.raises(RuntimeError, match="Choose another with --port"),
    ):
        Server(tmp_path).manage("run", "--port", str(taken.getsockname()[1]))


@pytest.mark.parametrize(
    ("name", "value"),
    [("LOOMWORKS_URL", "example.org"), ("LOOMWORKS_WEB_PROCESSES", "many"), ("LOOMWORKS_PAPER", "a5")],
)
def test_a_bad_setting_is_named(tmp_path, name, value):
    with pytest.raises(RuntimeError, match=f"{name} must"):
        Server(tmp_path, **{name: value}).manage("verify")


def test_a_backup_taken_while_it_runs_is_whole_and_sigterm_stops_everything(tmp_path):
    with Server(tmp_path / "first") as server:
        client = server.person()
        client.save(client.project(), [f"Stall {n} is let." for n in range(500)])
        server.manage("backup", str(backup := tmp_path / "backup.zip"))
    assert server.process.returncode == 0 and server.health() is None
    assert "The record is whole." in Server(tmp_path / "second").manage("restore", str(backup))
