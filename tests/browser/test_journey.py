"""The main journey on a new installation: a document goes in, and four confirmed files come out."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.drills.server import Server
from tests.databases import migrated
from tests.rendering.reading import squeezed, text_of
from tests.support import PASSWORD

pytestmark = pytest.mark.slow

PATIENCE = 60_000
FACTS = (
    "The society rents out forty plots on the old railway land, each for one year at a time.",
    "The annual rent is 85 pounds and is due on the first of March.",
    "A plot that is left uncultivated for two seasons goes to the next person on the waiting list.",
    "keep their paths clear of weeds",
    "lock the gate when they are the last to leave",
    "Bonfires are allowed only in November, and never after dusk.",
    "The water is turned off from December to February, so that the pipes do not freeze.",
)
RULES = """\
Allotment rules
===============

Tenancy
-------

{}

{}

{}

Duties
------

Every tenant must:

* {}
* {}

Seasons
-------

{}

{}
""".format(*FACTS)
FORMATS = {"Markdown": "md", "HTML": "html", "PDF": "pdf", "Word": "docx"}


@pytest.fixture
def installation(browser, tmp_path):
    """Its own server, because the journey starts with the first visit."""
    with migrated(Server(tmp_path)) as running:
        yield running


def test_from_the_first_visit_to_four_files(installation, page):
    page.set_default_timeout(PATIENCE)
    make_the_owners_account(page, installation.first_visit_link())
    create_a_project(page)
    upload_and_confirm_the_notes(page)
    ask_the_companion(page)
    derive_a_snapshot(page)
    draft_and_confirm_the_handbook(page)
    read_it_and_download_every_format(page)
    trace_a_sentence_to_its_note_and_back(page)
    installation.manage("verify")


def click(page, role, name):
    page.get_by_role(role, name=name).first.click()


def see(locator):
    expect(locator.first).to_be_visible(timeout=PATIENCE)


def make_the_owners_account(page, link):
    page.goto(link)
    page.get_by_label("Your name").fill("Ana Ruiz")
    page.get_by_label("User name").fill("ana")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    click(page, "button", "Make my account")


def create_a_project(page):
    click(page, "link", "New project")
    page.fill("main [name=name]", "Railway Allotments")
    click(page, "button", "Create project")
    page.click("#tab-memory")


def upload_and_confirm_the_notes(page):
    file = {"name": "rules.rst", "mimeType": "text/x-rst", "buffer": RULES.encode()}
    page.locator("[data-upload] input[name=file]").set_input_files(file)
    held = page.locator("article.card.held")
    expect(held).to_have_count(len(FACTS), timeout=PATIENCE)
    click(page, "button", "Confirm all shown")
    expect(held).to_have_count(0, timeout=PATIENCE)


def ask_the_companion(page):
    page.get_by_label("Message to the Companion").fill("When are bonfires allowed?")
    click(page, "button", "Send")
    reply = page.locator(".message.reply")
    expect(reply).to_contain_text(FACTS[5], timeout=PATIENCE)
    expect(reply).to_contain_text("rules.rst")
    see(reply.get_by_role("link", name="#6"))


def derive_a_snapshot(page):
    page.click("#tab-manifestation")
    click(page, "button", "Preview a snapshot")
    click(page, "button", "Derive this snapshot")
    see(page.get_by_role("heading", name=re.compile(r"\bM1\b")))


def draft_and_confirm_the_handbook(page):
    page.click("#tab-shaping")
    click(page, "button", "Draft: Handbook")
    see(page.get_by_role("heading", name="What confirming will produce"))
    expect(page.locator("main")).to_contain_text(FACTS[1])
    click(page, "button", "Confirm and render")


def read_it_and_download_every_format(page):
    see(page.frame_locator("iframe.viewer").get_by_text(FACTS[0]))
    (viewer,) = page.main_frame.child_frames
    assert viewer.evaluate("origin") == "null"
    for label, form in FORMATS.items():
        with page.expect_download() as download:
            page.get_by_role("link", name=label, exact=True).click()
        assert download.value.suggested_filename == f"Railway Allotments Handbook.{form}"
        text = squeezed(text_of(form, download.value.path().read_bytes()))
        for expected in (*FACTS, "Seasons", "#6", "rules.rst", "M1", "by Ana Ruiz on"):
            assert squeezed(expected) in text, form


def trace_a_sentence_to_its_note_and_back(page):
    click(page, "link", "Trace to notes")
    page.locator("main [data-item]", has_text=FACTS[5]).get_by_role("link", name="#6").click()
    see(page.get_by_role("region", name="Used in").get_by_role("link", name="Artifact A1"))
