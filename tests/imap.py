"""Dovecot on loopback, from a temporary folder, as root or as anybody. Each test gets a mailbox of its own."""

import grp
import imaplib
import os
import pwd
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path
from uuid import uuid4

import pytest
from django.utils import timezone

from benchmarks.drills.server import free_port
from rooms.memory.mailin.jobs import announce_due_check, check_mailbox
from rooms.memory.mailin.models import Mailbox
from tests.support import need

PASSWORD = "open-sesame"
CONFIG = """
base_dir = {folder}/run
state_dir = {folder}/state
log_path = {folder}/log
listen = 127.0.0.1
protocols = imap
default_internal_user = {user}
default_internal_group = {group}
default_login_user = {user}
first_valid_uid = 1
first_valid_gid = 1
auth_failure_delay = 0
ssl = yes
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""
# Dovecot 2.4 renamed these.
BY_VERSION = {
    "2.3": """
ssl_cert = <{folder}/cert.pem
ssl_key = <{folder}/key.pem
mail_location = maildir:{folder}/mail/%u
passdb {{
  driver = static
  args = password={password}
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={folder}/mail/%u
}}
""",
    "2.4": """
dovecot_config_version = 2.4.0
dovecot_storage_version = 2.4.0
ssl_server_cert_file = {folder}/cert.pem
ssl_server_key_file = {folder}/key.pem
mail_driver = maildir
mail_path = {folder}/mail/%{{user}}
passdb static {{
  password = {password}
}}
userdb static {{
  fields {{
    uid = {user}
    gid = {group}
  }}
}}
""",
}


class Dovecot:
    def __init__(self, program, folder):
        self.port, self.tls_port, self.certificate = free_port(), free_port(), folder / "cert.pem"
        account = pwd.getpwnam("nobody") if os.geteuid() == 0 else pwd.getpwuid(os.geteuid())  # It refuses to be root.
        names = {"user": account.pw_name, "group": grp.getgrgid(account.pw_gid).gr_name}
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=imap"
        files = f"-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out {self.certificate.name}"
        subprocess.run(["openssl", *f"{request} {files}".split()], cwd=folder, check=True, capture_output=True)
        version = subprocess.run([program, "--version"], check=True, capture_output=True, text=True).stdout[:3]
        (folder / "mail").mkdir()
        os.chown(folder / "mail", account.pw_uid, account.pw_gid)
        config = (BY_VERSION[version] + CONFIG).format(folder=folder, password=PASSWORD, **names, **vars(self))
        (folder / "dovecot.conf").write_text(config)
        self.process = subprocess.Popen([program, "-F", "-c", folder / "dovecot.conf"])

    def wait(self):
        for _ in range(400):
            assert self.process.poll() is None, "Dovecot did not start"
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.05)
        raise TimeoutError("Dovecot is not listening")


class Inbox:
    def __init__(self, dovecot, user):
        self.dovecot, self.client = dovecot, imaplib.IMAP4("127.0.0.1", dovecot.port, timeout=30)
        self.client.login(user, PASSWORD)

    def receive(self, message, folder="INBOX", flags=None):
        data = message if isinstance(message, bytes) else message.as_bytes()
        assert self.client.append(folder, flags, None, data)[0] == "OK"

    def check(self):
        """Be the sweep and the worker, whether a look is due or not."""
        announce_due_check()
        Mailbox.objects.update(due_at=timezone.now())
        check_mailbox()


@pytest.fixture(scope="session")
def dovecot():
    program = need(shutil.which("dovecot", path=f"{os.environ['PATH']}:/usr/sbin"), "Dovecot (dovecot-imapd)")
    # Not under pytest's own folder, which other users cannot enter, and whose path is too long for a socket.
    with tempfile.TemporaryDirectory(prefix="imap-", dir="/tmp", ignore_cleanup_errors=True) as folder:
        Path(folder).chmod(0o755)
        server = Dovecot(program, Path(folder))
        try:
            server.wait()
            yield server
        finally:
            server.process.terminate()
            server.process.wait(20)


@pytest.fixture
def imap(dovecot, settings, monkeypatch, db):
    """The product reaches it over TLS, and trusts its certificate."""
    monkeypatch.setenv("SSL_CERT_FILE", str(dovecot.certificate))
    settings.IMAP_HOST, settings.IMAP_PORT, settings.IMAP_ADDRESS = "127.0.0.1", dovecot.tls_port, "notes@example.org"
    settings.IMAP_USER, settings.IMAP_PASSWORD = uuid4().hex, PASSWORD
    inbox = Inbox(dovecot, settings.IMAP_USER)
    yield inbox
    inbox.client.logout()
