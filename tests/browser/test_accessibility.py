"""axe-core on every page that links lead to: wide, and on a phone; light, and dark."""

import re
from html import unescape
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.urls import resolve

from benchmarks.drills.server import wait_for
from tests.live import sign_in
from tests.support import PASSWORD

pytestmark = pytest.mark.slow

# Every rule runs once on each page. The second view needs only those that colour or width can change.
EVERY_RULE = {}
RULES_OF_APPEARANCE = {"runOnly": ["color-contrast", "button-name", "link-name", "scrollable-region-focusable"]}
VIEWS = (
    ("light", {"width": 1440, "height": 900}, EVERY_RULE),
    ("dark", {"width": 390, "height": 800}, RULES_OF_APPEARANCE),
)
SERIOUS = """async ([exclude, options]) => {
    const mild = axe._audit.rules.filter(rule => ["minor", "moderate"].includes(rule.impact));
    const rules = Object.fromEntries(mild.map(rule => [rule.id, {enabled: false}]));
    const {violations} = await axe.run({exclude}, {resultTypes: ["violations"], iframes: false, rules, ...options});
    return violations.filter(each => ["serious", "critical"].includes(each.impact))
        .map(each => `${each.id}: ${each.nodes[0].html}`);
}"""
# These are the same on every page, so they are checked on one inside a project and one outside.
SIDE_PANELS = ["#sidebar", "#companion"]
WITH_SIDE_PANELS = ("memory:room", "inbox:list")
NOT_OURS = ("admin:", "server:api_docs")
MUST_BE_REACHED = {"memory:note", "manifestation:detail", "shaping:shape", "rendering:artifact", "uploads:detail"}


def faults_of(page, url, exclude=()):
    page.goto(url)
    page.wait_for_function("() => !document.querySelector('.htmx-request')")
    page.evaluate(AXE_SCRIPT)
    for scheme, size, rules in VIEWS:
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        page.set_viewport_size(size)
        yield from (f"{url} ({scheme}) {fault}" for fault in page.evaluate(SERIOUS, [list(exclude), rules]))
        if page.evaluate("document.documentElement.scrollWidth") > size["width"]:
            yield f"{url} scrolls sideways at {size['width']} px"


def one_page_per_route(page, site, start):
    """Follows links, and the fragments that pages load."""
    waiting, seen, pages = [start], set(), {}
    while waiting:
        path = waiting.pop(0)
        route = resolve(urlsplit(path).path).view_name
        if route in seen or route.startswith(NOT_OURS):
            continue
        seen.add(route)
        reply = page.request.get(site + path)
        assert reply.ok, path
        if reply.headers["content-type"].startswith("text/html"):
            waiting += map(unescape, re.findall(r'(?:<a [^>]*?href|hx-get)="(/[^"#]*)', reply.text()))
            waiting.sort(key=lambda each: not each.startswith(start.rpartition("/")[0]))  # This project's first.
            if 'class="frame' in reply.text():
                pages[route] = path
    return pages


def test_no_signed_in_page_has_a_serious_violation(server, page):
    person = server.person(password=PASSWORD, staff=True)
    project = person.call("/api/v1/engagements/example", {})["id"]
    api = f"/api/v1/engagements/{project}"
    upload = person.upload(project, "rota.md", b"# Rota\n\nStewards meet at the customs house at ten.\n")
    person.settled(f"{api}/uploads/{upload['id']}", "done")
    person.settled(f"{api}/shapes/{person.call(f'{api}/shapes', {'shape_type': 'faq'})['id']}", "pending_confirmation")
    wait_for("artifact", lambda: [each for each in person.every(f"{api}/renders") if each["state"] == "produced"])
    for message in ("The bar closes at 22:30.", "When do the gates open?"):
        person.call("/operator/converse", {"message": message, "engagement_id": project})

    sign_in(page, person)
    pages = one_page_per_route(page, server.url, f"/projects/{project}/memory")
    assert set(pages) >= MUST_BE_REACHED
    paths = [*pages.values(), f"{pages['memory:room']}?show=corrections", f"{pages['search:everywhere']}?q=stage"]
    whole = [pages[route] for route in WITH_SIDE_PANELS]
    checked = (faults_of(page, server.url + path, [] if path in whole else SIDE_PANELS) for path in paths)
    assert [fault for faults in checked for fault in faults] == []


def test_no_signed_out_page_has_a_serious_violation(server, newcomers, page):
    person = next(newcomers)
    invitation = person.call(f"/api/v1/engagements/{person.project()}/invitations", {"designation": "contributor"})
    reset = server.manage("resetpassword", person.name).split()[-1]
    urls = [invitation["url"], *(server.url + path for path in ("/sign-in", "/reset", reset, "/join/unknown"))]
    assert [fault for url in urls for fault in faults_of(page, url)] == []
