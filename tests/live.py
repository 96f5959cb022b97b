"""Real parts for tests: the server as `bin/run` starts it, Chromium, PostgreSQL and Redis."""

import shutil
from contextlib import contextmanager
from itertools import count

import pytest

from benchmarks.drills.server import Server
from benchmarks.drills.services import Postgres, Redis, postgres_programs
from tests.databases import migrated
from tests.support import PASSWORD, need

CHROMIUM_PROGRAMS = ("chromium-headless-shell", "chromium", "chromium-browser")  # The lightest first.
CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One running installation for the whole run. Each test makes its own people and projects in it."""
    with migrated(Server(tmp_path_factory.mktemp("server"))) as running:
        yield running


@pytest.fixture(scope="session")
def newcomers(server):
    """People nobody has used yet. They are made by the dozen, because each batch starts a process."""
    return (person for _ in count() for person in server.people(12, password=PASSWORD))


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright  # noqa: PLC0415

    path = need(next(filter(None, map(shutil.which, CHROMIUM_PROGRAMS)), None), "Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


@pytest.fixture(scope="module")
def browser():
    # Playwright runs an event loop, beside which Django refuses to use the database; so it ends with the module.
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """A page that fails its test on a script error or a breach of the Content-Security-Policy."""
    context = browser.new_context(viewport={"width": 1440, "height": 900})
    context.set_default_timeout(30_000)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda message: "Content Security Policy" in message.text and faults.append(message.text))
    yield page
    context.close()
    assert not faults


@pytest.fixture
def visitor(newcomers, page):
    """A new person, signed in on `page`. The value is their API client."""
    client = next(newcomers)
    sign_in(page, client)
    return client


def sign_in(page, client):
    page.goto(f"{client.url}/sign-in")
    page.fill("[name=username]", client.name)
    page.fill("[name=password]", PASSWORD)
    page.press("[name=password]", "Enter")
    page.wait_for_url(lambda url: "/sign-in" not in url)


@pytest.fixture(scope="session")
def postgres():
    need(postgres_programs(), "PostgreSQL's server programs")
    with Postgres(durable=False) as running:
        yield running


@pytest.fixture
def redis():
    need(shutil.which("redis-server"), "redis-server on the PATH")
    with Redis() as running:
        yield running
