import re
from datetime import UTC, datetime

from django.conf import settings
from django.template.loader import render_to_string
from django.urls import NoReverseMatch, reverse
from django.utils import timezone

from loomworks.web.ui.icons import ICONS
from loomworks.web.ui.summaries import ROOMS
from loomworks.web.ui.templatetags.ui import when
from tests.support import hold, signed_in

TEMPLATES = {path: path.read_text() for path in (settings.ASSETS_DIR / "templates").rglob("*.html")}


def test_every_icon_that_a_template_names_exists():
    assert {name for text in TEMPLATES.values() for name in re.findall(r'{% icon "([^"]+)"', text)} <= set(ICONS)


def test_every_link_that_a_template_names_leads_somewhere():
    broken = []
    for text in TEMPLATES.values():
        for name, arguments in re.findall(r'{% link "([^"]+)" "[^"]*"(?: "[^"]*")?([^%]*)%}', text):
            try:
                reverse(name, args=["00000000-0000-0000-0000-000000000001"] * len(arguments.split()))
            except NoReverseMatch:
                broken.append(name)
    assert broken == []


def test_a_project_has_four_tabs_and_your_space_has_one(project, olga, otto):
    def tabs(engagement):
        return re.findall(r'id="tab-(\w+)"', signed_in(olga).get(reverse("ui:tabs", args=[engagement.id])).text)

    assert (tabs(project), tabs(olga.space)) == (list(ROOMS), ["memory"])
    assert signed_in(otto).get(reverse("ui:tabs", args=[project.id])).status_code == 404


def test_held_notes_show_as_a_dot_and_personal_ones_as_a_badge(project, olga):
    browser, tabs = signed_in(olga), reverse("ui:tabs", args=[project.id])
    assert "waiting" not in browser.get(tabs).text + browser.get(reverse("ui:space_badge")).text
    hold(project, olga, "The stage faces north.")
    hold(olga.space, olga, "I park on level 8.", "I take no sugar.")
    assert "waiting for you" in browser.get(tabs).text
    assert ">2<" in browser.get(reverse("ui:space_badge")).text


def test_the_error_page_needs_no_request_and_no_database():
    assert "&lt;why&gt;" in render_to_string("error.html", {"status": 503, "message": "<why>"})


def test_a_moment_is_shown_in_the_readers_zone():
    with timezone.override("Asia/Tokyo"):
        assert ">2 Mar 2020<" in when(datetime(2020, 3, 1, 23, 30, tzinfo=UTC))


def test_no_page_is_stored_for_back_to_show(project, olga):
    for path in ("/inbox", "/projects", f"/projects/{project.id}/shaping", "/nowhere"):
        assert "no-store" in signed_in(olga).get(path)["Cache-Control"]


def test_projects_links_to_import(olga):
    assert 'href="/import"' in signed_in(olga).get("/projects").text
