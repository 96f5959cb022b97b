import pytest
from playwright.sync_api import expect

expect.set_options(timeout=30_000)
HELD = "main article.held"


class Room:
    def __init__(self, client, page):
        self.client, self.page, self.id = client, page, client.project()
        self.api, self.url = f"/api/v1/engagements/{self.id}", f"{client.url}/projects/{self.id}"

    def hold(self, *texts, heading=(), source="guide"):
        notes = [{"content": text, "heading": heading} for text in texts]
        return self.client.call(f"{self.api}/assertions/batch", {"source": source, "notes": notes})["results"]

    def texts(self, state):
        return [note["content"] for note in self.client.every(f"{self.api}/assertions?state={state}")]

    def press(self, key, then_on):
        self.page.keyboard.press(key)
        expect(self.page.locator(f"{HELD}:focus")).to_contain_text(then_on)


@pytest.fixture
def room(visitor, page):
    return Room(visitor, page)


def test_held_cards_by_keyboard(room, page):
    room.hold("Gates open at nine", "Dogs are welcome", "Stalls close at ten", "Parking is free")
    page.goto(f"{room.url}/memory")
    room.press("j", "Gates")
    room.press("c", "Dogs")
    room.press("d", "Stalls")
    page.keyboard.press("e")
    expect(page.locator("form[data-item] textarea")).to_be_focused()
    page.keyboard.press("Control+a")
    page.keyboard.type("Stalls close at dusk")
    page.keyboard.press("Control+Enter")
    expect(page.locator("main .settled")).to_have_count(3)
    expect(page.locator(f"{HELD}:focus")).to_contain_text("Parking")
    expect(page.get_by_role("link", name="Held 1")).to_be_visible()
    assert room.texts("committed") == ["Gates open at nine", "Stalls close at dusk"]
    assert room.texts("discarded") == ["Dogs are welcome"]


def test_a_flag_arrives_by_itself_and_replaces_the_old_note(room, page):
    page.goto(f"{room.url}/memory")
    box = page.get_by_label("New note")
    box.fill("Launch is in March")
    page.get_by_role("button", name="Add and save").click()
    expect(box).to_have_value("")
    box.fill("Launch is in June")
    page.get_by_role("button", name="Hold for review").click()
    page.get_by_role("button", name="Replace #1").click()
    expect(page.get_by_text("Saved, and #1 withdrawn")).to_be_visible()
    assert (room.texts("committed"), room.texts("retracted")) == (["Launch is in June"], ["Launch is in March"])


def test_a_refusal_is_shown_and_keeps_what_was_typed(room, page):
    (note,) = room.hold("Seats 90")
    page.goto(f"{room.url}/memory")
    page.get_by_role("button", name="Edit").click()
    page.locator("form[data-item] textarea").fill("Seats 120")
    room.client.call(f"{room.api}/assertions/{note['id']}/revise", {"version": 1, "content": "Seats 100"})
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".toast.error")).to_contain_text("now at version 2")
    expect(page.locator("form[data-item] textarea")).to_have_value("Seats 120")


def test_a_long_source_is_reviewed_by_section_without_the_mouse(room, page):
    (first, _) = room.hold("Gates open at nine", "Bags are searched", heading=["Gates"])
    room.hold(*(f"Stall {n} sells fruit" for n in range(78)), heading=["Stalls"])
    room.hold("Draft text", "More draft text", heading=["Leftovers"])
    page.goto(f"{room.url}/sources/{first['source_id']}")
    expect(page.locator("[data-passage].current")).to_have_text("Gates open at nine")
    room.press("d", "Bags")
    expect(page.locator("[data-passage].current")).to_have_text("Bags are searched")
    room.press("Shift+C", "Stall 0 ")
    room.press("Shift+C", "Draft text")
    page.wait_for_load_state()
    page.keyboard.press("Shift+D")
    expect(page.get_by_role("link", name="Held 0")).to_be_visible()
    assert (len(room.texts("committed")), len(room.texts("discarded"))) == (79, 3)


def test_a_note_is_edited_marked_and_withdrawn_on_its_page(room, page):
    room.client.save(room.id, ["Launch is in March"])
    page.goto(f"{room.url}/notes/1")
    page.get_by_role("button", name="Edit").click()
    page.locator("form[data-item] textarea").fill("Launch is in June")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".timeline ins")).to_have_text("June")
    page.wait_for_load_state()
    page.get_by_label("Internal").check()
    expect(page.locator(".timeline")).to_contain_text("Marked internal")
    page.wait_for_load_state()
    page.locator("summary", has_text="Withdraw").click()
    page.get_by_label("Why is it no longer true?").fill("Called off")
    page.keyboard.press("Enter")
    expect(page.locator(".timeline blockquote")).to_have_text("Called off")


def test_confirming_all_asks_before_it_takes_unsaved_typing_with_it(room, page):
    room.hold("Seats 90", "Dogs are welcome")
    page.goto(f"{room.url}/memory")
    page.get_by_role("button", name="Edit").first.click()
    editor = page.locator("form[data-item] textarea")
    editor.fill("Seats 120")
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Confirm all shown").click()
    expect(editor).to_be_focused()
    assert (editor.input_value(), room.texts("committed")) == ("Seats 120", [])
