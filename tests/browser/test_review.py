import pytest
from playwright.sync_api import expect

expect.set_options(timeout=60_000)
MINUTES = {
    "march.md": "# Allotment committee, 5 March 2024\n\n## Decisions\n\n- Buy a petrol mower.\n- Tea is served.\n\n"
    "## Actions\n\n- [ ] Ben to mend the gate by Friday\n",
    "april.md": "# Allotment committee, 2 April 2024\n\nThe pond is now fenced.\n\n## Decisions\n\n- Ban bonfires.\n",
}


@pytest.mark.slow
def test_a_secretary_drops_minutes_reviews_them_finds_a_decision_and_closes_an_action(visitor, page):
    project = visitor.project()
    home, rows = f"{visitor.url}/projects/{project}", page.locator("main .entry")
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(f"{home}/memory")
    files = [{"name": name, "mimeType": "text/markdown", "buffer": text.encode()} for name, text in MINUTES.items()]
    page.locator("[data-upload] [name=file]").set_input_files(files)
    expect(page.locator("#received [data-upload-state=done]")).to_have_count(2)
    page.reload()
    expect(page.locator("[data-upload]")).to_be_visible()
    expect(page.locator("main article.held .text").first).to_be_in_viewport(ratio=1)

    page.get_by_role("link", name="Review 2 files").click()
    expect(rows.first).to_contain_text("Ban bonfires.")
    expect(rows.first).to_be_in_viewport(ratio=1)
    rows.filter(has_text="Tea is served").get_by_role("button", name="Correct").click()
    page.get_by_role("button", name="Not a decision").click()
    expect(page.get_by_role("link", name="Decisions 2")).to_be_visible()
    page.get_by_role("button", name="Confirm 5 notes").click()

    page.get_by_role("link", name="See the decisions").click()
    expect(rows).to_have_count(2)
    page.locator("main [name=q]").fill("mower")
    page.keyboard.press("Enter")
    expect(rows).to_have_count(1)
    expect(page.locator("main")).to_contain_text("5 March 2024")

    page.goto(f"{home}/actions")
    done = rows.filter(has_text="mend the gate").get_by_role("checkbox")
    done.click()
    expect(done).to_be_checked()
    (action,) = visitor.every(f"/api/v1/engagements/{project}/register?kind=action")
    assert (action["owner"], action["due_on"], action["state"]) == ("Ben", "2024-03-08", "done")
