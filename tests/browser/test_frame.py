"""The habits that every page shares, in a real browser."""

from playwright.sync_api import expect

from tests.live import sign_in
from tests.support import PASSWORD

PHONE = {"width": 390, "height": 800}


def test_a_refusal_or_a_lost_connection_is_shown_and_keeps_the_text(page, visitor):
    page.goto(f"{visitor.url}/projects/new")
    page.get_by_label("Name", exact=True).fill("x" * 201)
    page.get_by_label("Purpose").fill("Words worth keeping")
    page.get_by_role("button", name="Create project").click()
    expect(page.locator(".toast.error")).to_contain_text("the limit is 200")

    page.context.set_offline(True)
    page.get_by_role("button", name="Create project").click()
    expect(page.locator(".toast.error")).to_contain_text("could not be reached")
    expect(page.get_by_label("Purpose")).to_have_value("Words worth keeping")


def test_being_signed_out_keeps_the_text_until_you_are_back(page, visitor):
    page.goto(f"{visitor.url}/projects/new")
    page.get_by_label("Name", exact=True).fill("Not lost")
    page.context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="Create project").click()
    expect(page.locator(".toast.error")).to_contain_text("signed out")
    sign_in(page.context.new_page(), visitor)
    page.get_by_role("button", name="Create project").click()
    expect(page).to_have_title("Memory · Not lost · Loomworks")


def test_keys_decide_the_current_note_and_move_on(page, visitor):
    project = visitor.project()
    notes = f"/api/v1/engagements/{project}/assertions"
    for text in ("The stage faces north.", "Gates open at noon.", "Dogs are welcome."):
        visitor.call(notes, {"content": text})
    page.goto(f"{visitor.url}/projects/{project}/memory")
    held = page.locator("main .card.held")
    first, second, third = (held.nth(index).locator(".text").inner_text() for index in range(3))

    page.keyboard.press("c")  # On no note yet, so it must do nothing.
    for key, then_on in (("j", first), ("j", second), ("k", first), ("d", second), ("c", third)):
        page.keyboard.press(key)
        expect(page.locator("[data-item]:focus")).to_contain_text(then_on)
    assert [note["content"] for note in visitor.every(f"{notes}?state=committed")] == [second]
    expect(page.locator("#tab-memory .count")).to_have_text("1", timeout=30_000)
    page.keyboard.press("/")
    expect(page.locator("[data-search]")).to_be_focused()
    page.keyboard.press("Escape")
    page.keyboard.press("3")
    page.wait_for_url("**/shaping")


def test_on_a_phone_the_menu_and_the_companion_are_drawers(page, visitor):
    page.set_viewport_size(PHONE)
    page.goto(f"{visitor.url}/projects")
    for panel, name in (("#sidebar", "Open the menu"), ("#companion", "Open the Companion")):
        expect(page.locator(panel)).to_be_hidden()
        page.get_by_role("button", name=name).click()
        expect(page.locator(f"{panel} :focus")).to_be_visible()
        page.keyboard.press("Escape")
        expect(page.locator(panel)).to_be_hidden()
        expect(page.get_by_role("button", name=name)).to_be_focused()


def test_findings_arrive_and_are_waived_without_losing_what_is_typed(page, visitor):
    page.goto(f"{visitor.url}/projects/new")
    page.get_by_label("Name", exact=True).fill("Workshop move")
    page.get_by_role("button", name="Review the brief first").click()
    page.wait_for_url("**/brief")
    page.fill("[name=purpose]", "Move the workshop to the harbour by June.")
    expect(page.locator("#brief-review")).to_contain_text("5 questions", timeout=30_000)
    page.locator("#finding-voice summary").click()
    page.locator("#finding-voice").get_by_role("button", name="Waive it").click()
    expect(page.locator("#brief-review")).to_contain_text("4 questions")

    page.get_by_role("button", name="Save the brief").click()
    expect(page.locator("#brief-review")).to_contain_text("3 questions", timeout=30_000)
    page.get_by_role("button", name="Waive the rest and finalise").click()
    page.wait_for_url("**/memory")


def test_a_newcomer_joins_by_a_link(page, visitor):
    page.goto(f"{visitor.url}/projects/{visitor.project()}/members")
    page.get_by_role("button", name="Make a link").click()
    link = page.locator("#invitation-link").inner_text()
    page.context.clear_cookies()
    page.goto(link)
    page.get_by_label("User name").fill(f"friend-of-{visitor.name}")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Make my account").click()
    expect(page.locator(".toast")).to_contain_text("You are in Harbour Festival, as Contributor")
