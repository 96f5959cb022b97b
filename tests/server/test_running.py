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
