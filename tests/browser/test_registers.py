import pytest
from playwright.sync_api import expect

from benchmarks.drills.server import wait_for

MINUTES = b"""# Committee, 5 March 2024

## Decisions

- We agreed to hire the hall.
- We agreed to repair the roof.

## Actions

- Ben to send the contract by Friday.
- Ann to book the band.
"""


@pytest.mark.slow
def test_minutes_are_added_a_decision_is_found_and_an_action_is_closed(visitor, page):
    project = visitor.project()
    api = f"/api/v1/engagements/{project}"
    visitor.upload(project, "minutes.md", MINUTES)
    held = wait_for("notes", lambda: visitor.every(f"{api}/assertions?state=held"))
    visitor.call(f"{api}/assertions/commit", {"items": [{"id": note["id"], "version": 1} for note in held]})
    wait_for("readings", lambda: len(visitor.every(f"{api}/register")) == 4)

    page.goto(f"{visitor.url}/projects/{project}/memory")
    page.get_by_role("link", name="Decisions", exact=True).click()
    page.get_by_label("Search the decisions").fill("roof")
    expect(page.locator(".entry .text")).to_have_text(["We agreed to repair the roof."], timeout=30_000)
    page.get_by_role("button", name="Correct").click()
    page.get_by_label("Subject").fill("The roof")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".entry").get_by_role("link", name="The roof")).to_be_visible(timeout=30_000)

    page.get_by_role("link", name="Actions", exact=True).click()
    contract, band = (page.locator(".entry", has_text=words) for words in ("contract", "band"))
    contract.get_by_role("checkbox").click()
    expect(page.locator("#count-done")).to_have_text("1", timeout=30_000)
    band.get_by_title("Change the due day").click()
    band.get_by_role("button", name="In a week").click()
    expect(band).to_contain_text("updated by", timeout=30_000)
    page.get_by_label("Download, and more").click()
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="as dropped").click()
    expect(page.get_by_role("heading", name="No open actions")).to_be_visible(timeout=30_000)
    actions = visitor.every(f"{api}/register?kind=action")
    assert [(each["state"], bool(each["due_on"])) for each in actions] == [("done", True), ("dropped", True)]
