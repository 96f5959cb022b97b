import pytest
from playwright.sync_api import expect

from companion.turns import MESSAGE_LIMIT

# Headless Chromium has no microphone, so the test speaks through the interface that the browser's recogniser has.
RECOGNISER = """window.SpeechRecognition = class {
  start() { window.hear = (transcript) => this.onresult({ results: [[{ transcript }]] }); }
  abort() {}
}"""
PATIENCE = 30_000


@pytest.fixture
def box(page, visitor):
    page.add_init_script(RECOGNISER)
    project = visitor.call("/api/v1/engagements", {"name": "Harbour Festival"})
    page.goto(f"{visitor.url}/projects/{project['id']}/memory")
    return page.get_by_label("Message to the Companion")


def say(page, box, message):
    box.wait_for()
    turns = page.locator(".turn").count()
    box.fill(message)
    box.press("Enter")
    expect(page.locator(".turn")).to_have_count(turns + 1, timeout=PATIENCE)
    return page.locator(".message.reply").nth(turns)


def test_a_personal_note_is_saved_or_dismissed_on_its_card(page, visitor, box):
    parked = say(page, box, "park the car on level 8")
    expect(parked).to_contain_text("Got it — park the car on level 8, held.")
    expect(parked).to_contain_text("In Your space")
    expect(box).to_have_value("")
    expect(page.locator(".chat-status .badge")).to_have_text("1 personal")
    parked.get_by_role("button", name="Confirm").click()
    expect(page.locator(".chat-status .badge")).to_have_count(0)

    other = say(page, box, "Note to self: the zeppelin is mauve")
    other.get_by_role("button", name="Dismiss").click()
    expect(other.locator(".card.held")).to_have_count(0)

    readout = say(page, box, "What do you know about me?")
    expect(readout).to_contain_text("1 saved note")
    expect(readout).to_contain_text("level 8")
    expect(readout).not_to_contain_text("zeppelin")
    space = visitor.call("/api/v1/me")["personal_engagement_id"]
    page.goto(f"{visitor.url}/projects/{space}/memory?show=corrections")
    expect(page.locator("main")).to_contain_text("Corrections")
    expect(page.locator("main")).not_to_contain_text("zeppelin")


def test_text_survives_a_refusal_a_failed_send_and_a_reload(page, box):
    box.fill("x" * (MESSAGE_LIMIT + 1))
    box.press("Enter")
    expect(page.locator(".toast.error")).to_contain_text("the limit is 20,000")
    expect(box).to_have_value("x" * (MESSAGE_LIMIT + 1))

    page.route("**/companion/say", lambda route: route.abort())
    box.fill("The van is blue.")
    box.press("Enter")
    expect(page.locator(".toast.error")).to_contain_text("could not be reached")
    expect(page.locator(".chat-working")).to_be_hidden()
    page.reload()
    expect(box).to_have_value("The van is blue.")


def test_dictation_is_sent_after_the_chosen_silence_and_recorded_as_spoken(page, visitor, box):
    expect(say(page, box, "Set the dictation silence to 1 second")).to_contain_text("from 3 to 1")
    expect(page.locator("#chat-context")).to_have_attribute("data-silence-seconds", "1")
    microphone = page.get_by_role("button", name="Dictate")
    microphone.click()
    expect(page.get_by_text("may send what it hears")).to_be_visible()
    expect(microphone).to_have_attribute("aria-pressed", "false")
    microphone.click()
    page.evaluate("hear('Note that the gate opens at nine')")
    expect(page.locator("#companion .card.held")).to_contain_text("spoken", timeout=PATIENCE)
    assert visitor.call("/operator/turns")["results"][0]["spoken"]


def test_a_command_opens_the_room_and_the_conversation_follows(page, box):
    box.fill("Open the Shaping room")
    box.press("Enter")
    page.wait_for_url("**/shaping")
    expect(page.locator(".message.reply")).to_contain_text("Here is the Shaping room.")
    expect(box).to_have_value("")
