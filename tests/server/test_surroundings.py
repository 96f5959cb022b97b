"""What the server assumes of the disk, the broker and its clients."""

import datetime
import errno
import http.client
import json
import os
import runpy
import signal
import socket
import ssl
import threading
from contextlib import closing, suppress
from pathlib import Path
from queue import Empty

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from kombu import Connection
from kombu.exceptions import OperationalError

from loomworks import disk, environment
from loomworks.inference.gateway.models import Usage
from loomworks.server.status import parts_for
from tests.support import api_as, api_path


def settings_with(monkeypatch, **variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return runpy.run_path(str(Path(disk.__file__).with_name("settings.py")))


def post(client, path, body, **headers):
    headers |= {"Authorization": f"Bearer {client.token}", "Content-Type": "application/json"}
    with closing(http.client.HTTPConnection(client.url.removeprefix("http://"), timeout=60)) as line:
        line.request("POST", path, body, headers)  # An iterator is sent in chunks.
        reply = line.getresponse()
        return reply.status, json.load(reply)


def test_a_chunked_body_is_read(server, newcomers):
    status, project = post(next(newcomers), "/api/v1/engagements", iter([b'{"name": ', b'"Chunked"}']))
    assert (status, project["name"]) == (201, "Chunked")


@pytest.mark.parametrize("pack", [b"".join, iter], ids=["with a length", "chunked"])
def test_a_body_over_the_limit_gets_its_refusal(server, newcomers, pack):
    status, refusal = post(next(newcomers), "/api/v1/engagements", pack([b" " * 2**20] * 65))
    assert (status, refusal["code"]) == (413, "too_large") and "64 MB" in refusal["detail"]


def test_too_long_a_list_is_refused_before_its_items_are_looked_at(project, olga):
    reply = api_as(olga).post(api_path(project, "/assertions/batch"), {"source": "s", "notes": [{}] * 1001})
    assert (reply.status_code, reply.json()["detail"]) == (400, "notes: There are 1,001; the limit is 1,000.")


def test_a_full_database_is_named_in_the_reply_and_the_log(project, olga, caplog):
    client = api_as(olga)
    with connection.cursor() as cursor:
        cursor.execute("PRAGMA max_page_count = 1")  # As many as it has now.
        try:
            notes = [{"content": f"{n} " + "x" * 19_000} for n in range(300)]
            reply = client.post(api_path(project, "/assertions/batch"), {"source": "s", "notes": notes})
        finally:
            connection.connection.execute("PRAGMA max_page_count = 1000000000")
    assert (reply.status_code, reply.json()["code"]) == (507, "disk_full")
    assert "disk is full" in caplog.text


def test_a_full_disk_shows_in_health_and_status(client, otto, monkeypatch):
    otto.is_staff = True
    monkeypatch.setattr(disk, "free_bytes", lambda: 0)
    assert (client.get("/healthz").status_code, client.get("/healthz").json()["code"]) == (503, "disk_full")
    assert any(not part.is_well and "disk is full" in part.detail for part in parts_for(otto))


def test_a_file_that_did_not_fit_is_not_left_behind():
    class Unending(ContentFile):
        def chunks(self):
            yield b"the first part"
            raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(OSError, match="No space"):
        default_storage.save("half-written", Unending(b""))
    assert not default_storage.exists("half-written")


def test_a_read_only_data_folder_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("LOOMWORKS_DATA", str(tmp_path))
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # Permissions would not stop root.
    with pytest.raises(ImproperlyConfigured, match="cannot write to"):
        environment.data_folder(tmp_path)


def test_the_status_is_that_of_the_last_call_to_claude(otto, settings):
    def claude_after(**call):
        Usage.objects.create(person=otto, model=settings.WRITE_MODEL, **call)
        return next(part for part in parts_for(otto) if part.name == "Language model")

    settings.ANTHROPIC_API_KEY, otto.is_staff = "a key", True
    refused = claude_after(outcome="auth", cause="401 authentication_error", request_id="req_1")
    assert not refused.is_well and "refused this server's key" in refused.detail and "req_1" in refused.detail
    assert claude_after(outcome=Usage.OK).is_well


def test_the_embedded_queue_shows_only_whole_messages(monkeypatch, tmp_path):
    configured = settings_with(monkeypatch, LOOMWORKS_DATA=str(tmp_path))
    transport, options = configured["CELERY_BROKER_TRANSPORT"], configured["CELERY_BROKER_TRANSPORT_OPTIONS"]
    channel, write = Connection(transport=transport, transport_options=options).channel(), Path.write_text

    def watched_write(path, text):
        path.touch()
        assert channel._size("jobs") == 1
        write(path, text)

    (tmp_path / "queue" / "0_left-by-a-power-cut.jobs.msg").touch()
    monkeypatch.setattr(Path, "write_text", watched_write)
    channel._put("jobs", {"body": 1})
    assert channel._get("jobs") == {"body": 1}
    with pytest.raises(Empty):
        channel._get("jobs")


@pytest.fixture
def port_with_a_self_signed_certificate(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name = x509.Name.from_rfc4514_string("CN=localhost")
    unsigned = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + datetime.timedelta(days=1))
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (tmp_path / "pem").write_bytes(secret + unsigned.sign(key, hashes.SHA256()).public_bytes(pem))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "pem")

    def greet():
        while listener.fileno() >= 0:
            with suppress(OSError):
                context.wrap_socket(listener.accept()[0], server_side=True).close()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(0.2)
        threading.Thread(target=greet, daemon=True).start()
        yield listener.getsockname()[1]


def test_a_redis_certificate_is_verified(monkeypatch, port_with_a_self_signed_certificate):
    configured = settings_with(monkeypatch, REDIS_URL=f"rediss://127.0.0.1:{port_with_a_self_signed_certificate}")
    broker = Connection(configured["CELERY_BROKER_URL"], ssl=configured.get("CELERY_BROKER_USE_SSL"))
    with pytest.raises(OperationalError, match="CERTIFICATE_VERIFY_FAILED"):
        broker.ensure_connection(max_retries=0)


def test_a_worker_takes_more_work_though_redis_died_before_its_acknowledgement(monkeypatch, redis):
    options = settings_with(monkeypatch, REDIS_URL=redis.url)["CELERY_BROKER_TRANSPORT_OPTIONS"]
    with Connection(redis.url, transport_options=options) as broker, broker.SimpleQueue("background") as queue:
        queue.channel.basic_qos(prefetch_count=1)
        queue.put("a job's id")
        message = queue.get(timeout=5)
        assert not queue.channel.qos.can_consume()
        redis.stop(signal.SIGKILL)
        with suppress(*broker.connection_errors):  # Celery logs this, and goes on.
            message.ack()
        redis.start()
        assert queue.channel.qos.can_consume()
