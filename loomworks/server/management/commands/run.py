import os
import signal
import socket
import threading
import time
from typing import Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError

from loomworks.server import processes
from loomworks.server.model_fetcher import ModelFetcher
from loomworks.server.sweeper import sweep_until
from loomworks.teams.first_visit import first_visit_path

EVERY_INTERFACE = ("0.0.0.0", "::")


class Command(BaseCommand):
    help = "Migrate, then run the web server and the workers until stopped."
    requires_system_checks = ()

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--only", choices=["web", "worker"], help="run one part, on one of several machines")
        parser.add_argument("--no-migrate", action="store_true", help="another machine migrates")

    def handle(self, *, host: str, port: int, only: str | None, no_migrate: bool, **options: Any) -> None:
        if only != "worker":
            _refuse_unusable_address(host, port)
        if host not in EVERY_INTERFACE:
            os.environ["LOOMWORKS_ALLOWED_HOSTS"] = " ".join([*settings.ALLOWED_HOSTS, host])
        if not no_migrate:
            try:
                call_command("migrate", verbosity=0, skip_checks=True)
            except OperationalError as error:
                raise CommandError(f"The database cannot be used: {error}") from error

        stopping = threading.Event()
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            signal.signal(number, lambda *_: stopping.set())
        web = [] if only == "worker" else [processes.web_server(host, port)]
        workers = [] if only == "web" else processes.workers()
        fetcher = ModelFetcher()
        if workers:
            are_up = {"workers_are_up": lambda: all(worker.process for worker in workers)}
            threading.Thread(target=sweep_until, args=[stopping], kwargs=are_up, daemon=True).start()
        local_host = "127.0.0.1" if host in EVERY_INTERFACE else host
        unannounced = bool(web)
        try:
            while not stopping.is_set():
                for child in (*web, *workers):
                    child.keep_running()
                fetcher.keep_running()
                if unannounced and _is_listening(local_host, port):
                    self.announce(
                        f"http://[{local_host}]:{port}" if ":" in local_host else f"http://{local_host}:{port}"
                    )
                    unannounced = False
                time.sleep(0.2)
        finally:
            fetcher.kill()
            processes.stop([*web, *workers])

    def announce(self, local_url: str) -> None:
        url = settings.PUBLIC_URL or local_url
        path = first_visit_path()  # This is slow the first time, and the address is of no use without it.
        self.stdout.write(f"Loomworks is running at {url}")
        if path:
            self.stdout.write(f"Make the first account with this one-time link: {url}{path}")
        self.stdout.flush()


def _refuse_unusable_address(host: str, port: int) -> None:
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}. Choose another with --port.") from error


def _is_listening(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=1).close()
    except OSError:
        return False
    return True
