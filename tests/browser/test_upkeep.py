"""A page that stays open, or is come back to, shows how things stand now."""

from playwright.sync_api import expect

from benchmarks.drills.server import api_path


def hold(visitor, project, *texts):
    return [visitor.call(api_path(project, "/assertions"), {"content": text}) for text in texts]


def test_cards_follow_decisions_made_elsewhere_and_back_is_fresh(page, visitor):
    project = visitor.project()
    _, bar = hold(visitor, project, "Parking is free.", "The bar is in the shed.")
    visitor.call("/operator/converse", {"engagement_id": project, "message": "For the record: gates close at ten"})
    page.clock.install()
    page.goto(f"{visitor.url}/inbox")
    in_chat = page.locator(".companion .card")
    expect(in_chat.get_by_role("button", name="Confirm")).to_be_visible()
    page.locator("main .card", has_text="ates close").get_by_role("button", name="Confirm").click()
    expect(in_chat).to_contain_text("Saved")
    expect(in_chat.get_by_role("button")).to_have_count(0)

    card = page.locator("main .card", has_text="The bar")
    height = card.bounding_box()["height"]
    visitor.call(api_path(project, f"/assertions/{bar['id']}/discard"), {"version": 1})
    page.clock.fast_forward(15_000)
    expect(card).to_contain_text("Dismissed")
    expect(page.locator("#inbox-kinds a").first).to_have_text("All 1")
    assert abs(card.bounding_box()["height"] - height) < 1

    page.get_by_label("Project", exact=True).select_option(project)
    page.wait_for_url("**/inbox?*")
    page.locator("main").get_by_role("button", name="Dismiss").click()
    expect(page.locator("main .settled")).to_be_visible()
    page.go_back()
    expect(page.locator("main")).to_contain_text("Nothing is waiting for you")
    expect(page.get_by_label("Project", exact=True)).to_have_value("")


def test_escape_closes_an_editor_and_asks_before_losing_words(page, visitor):
    project = visitor.project()
    hold(visitor, project, "Parking is free.")
    page.goto(f"{visitor.url}/inbox")
    editor, edit = page.locator("main form[data-item]"), page.get_by_role("button", name="Edit")
    for opener in (page.get_by_role("button", name="Move"), edit):
        opener.click()
        expect(editor).to_be_visible()
        page.keyboard.press("Escape")
        expect(editor).to_have_count(0)

    edit.click()
    editor.get_by_role("textbox").fill("Parking costs £5.")
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.keyboard.press("Escape")
    expect(editor.get_by_role("textbox")).to_have_value("Parking costs £5.")
    page.once("dialog", lambda dialog: dialog.accept())
    page.keyboard.press("Escape")
    expect(page.locator("main article")).to_contain_text("Parking is free.")


def test_a_job_that_ends_does_not_cancel_a_navigation(page, visitor):
    page.goto(f"{visitor.url}/inbox")
    waiting = []
    page.route("**/notifications", lambda route: waiting.append(route))
    page.evaluate("""() => {
        const main = document.querySelector("main");
        main.innerHTML = '<div data-reload-on-job><p data-job="done"></p></div>';
        setTimeout(() => location.assign("/notifications"));
        setTimeout(() => htmx.trigger(main.querySelector("p"), "htmx:load"), 100);
    }""")
    page.wait_for_timeout(500)
    waiting[0].continue_()
    page.wait_for_url("**/notifications")
