from playwright.sync_api import expect

FACTS = ["The stage seats 400 people.", "The bar is in the shed.", "Gates close at ten."]
SLOWLY = {"timeout": 60_000}


def test_a_person_arranges_a_snapshot_and_edits_its_draft(page, visitor):
    project = visitor.project()
    visitor.save(project, FACTS, source="site plan")
    page.goto(f"{visitor.url}/projects/{project}/manifestation")
    page.get_by_role("button", name="Preview a snapshot").click()
    page.get_by_label("Name of a new group").fill("Hours", **SLOWLY)
    page.get_by_role("button", name="Add", exact=True).click()
    page.get_by_role("button", name="Move Hours up").click()
    expect(page.locator("#groups h2")).to_have_text(["Hours", "Site plan"])
    page.get_by_role("link", name="Arrange 3 notes").click()
    page.get_by_label("Tick note 3").check()
    page.get_by_role("button", name="Move", exact=True).click()
    expect(page.locator("#notes li")).to_have_count(2)
    page.locator("a.back").click()
    page.get_by_role("button", name="Derive this snapshot").click()

    page.get_by_role("button", name="Draft", exact=True).click()
    blocks = page.locator(".block[data-item] .words :is(h2, p)")
    expect(blocks).to_have_text(["Hours", FACTS[2], "Site plan", *FACTS[:2]], **SLOWLY)
    page.keyboard.press("j")
    page.keyboard.press("j")
    page.keyboard.press("e")
    page.get_by_label("Your wording").press("Escape")
    expect(page.get_by_label("Your wording")).to_have_count(0)
    page.keyboard.press("e")
    page.get_by_label("Your wording").fill("We shut at ten.")
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Confirm and render").click()
    expect(page.get_by_label("Your wording")).to_be_focused()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".block", has_text="We shut at ten.")).to_contain_text(f"Written by {visitor.name}")
    last = page.locator(".block", has_text=FACTS[1])
    last.hover()
    last.get_by_role("button", name="Move up").click()
    expect(blocks).to_have_text(["Hours", "We shut at ten.", "Site plan", FACTS[1], FACTS[0]])

    page.get_by_text("Revise", exact=True).click()
    page.get_by_label("What should change?").fill("Leave out the stage")
    page.get_by_role("button", name="Ask for a revision").click()
    expect(blocks).to_have_text(["Hours", "We shut at ten.", "Site plan", FACTS[1]], **SLOWLY)
