import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.language import guards
from companion.language.claims import claims_an_action, sentences_of
from companion.language.guards import Target
from companion.language.note_text import changed_text, note_text, read_change
from companion.language.requests import file_query, filter_words, project_name, setting_change


@pytest.mark.parametrize(
    ("message", "target"),
    [
        ("Confirm note #4", Target("numbers", (4,))),
        ("please save #3, #5 and 8.", Target("numbers", (3, 5, 8))),
        ("commit notes 2-4", Target("numbers", (2, 3, 4))),
        ("keep note 7", Target("numbers", (7,))),
        ("Yes, save it", Target("that")),
        ("confirm the last one, thanks", Target("that")),
        ("Save all the held notes", Target("all")),
    ],
)
def test_an_explicit_commit_names_its_target(message, target):
    assert guards.commit_target(message) == target


@pytest.mark.parametrize(
    ("guard", "instruction"),
    [
        (guards.commit_target, "confirm #4"),
        (guards.discard_target, "dismiss that"),
        (guards.forget_target, "forget my address"),
        (guards.approval_target, "approve the request"),
        (lambda message: guards.says_finalise(message) or None, "finalise the brief"),
        (read_change, "change #4 to say the hall is booked"),
    ],
)
@pytest.mark.parametrize(
    "frame", ["{}?", "should I {}", "can you {}?", "don't {}", "never {}", "if Ana agrees, {}", '"{}"', "Ana said {}"]
)
def test_a_question_negation_condition_or_quotation_is_no_instruction(guard, instruction, frame):
    assert guard(instruction) is not None
    assert guard(frame.format(instruction)) is None


@pytest.mark.parametrize(
    "message",
    [
        "sort it out",
        "looks good",
        "go ahead",
        "yes",
        "drop it",
        "keep that",
        "confirm #4 if it is right",
        "confirm #4 or #5",
        "save all except #2",
        "dismiss #4 tomorrow",
        "confirm notes 9-2",
        "approve it later",
        "approve the request unless it costs money",
        "forget my address if you like",
        "forget everything except my locker",
        "forget #1 or #2",
        "yeah right, save it",
        "keep the notes",
        "change #4 to Friday if Ana agrees",
        "change #4 to say 10 unless it's right",
        "change #4 to 10 when Ana confirms",
        "change #4 to Friday, or maybe not",
        "change #4 to Friday? Not sure yet",
        "change that to whatever seems best",
        "edit #4: actually no, leave it",
        "#4 should say 10, right",
        "make it read better",
        "make it to the meeting on time",
        "update that as soon as Ana replies",
        "that should be all for today",
        "it is, not blue",
    ],
)
def test_no_guard_passes_a_vague_or_qualified_phrase(message):
    readers = (guards.commit_target, guards.discard_target, guards.forget_target, guards.approval_target, read_change)
    assert [read(message) for read in readers] == [None] * len(readers)


@pytest.mark.parametrize(
    ("message", "text"),
    [
        ("park the car on level 8", "park the car on level 8"),
        ("Remember that I parked on level 8.", "I parked on level 8."),
        ("Note: the gate sticks", "the gate sticks"),
        ("Could you make a note that the hall is booked?", "the hall is booked"),
        ('Add a note saying "No dogs"', "No dogs"),
        ("Note to self: buy stamps", "buy stamps"),
        ("Record sales were made in May", "Record sales were made in May"),
        ("Add lime to the north bed", "Add lime to the north bed"),
        ("Remembering names is hard", "Remembering names is hard"),
        ("项目预算已经批准", "项目预算已经批准"),
        ("Remember this", ""),
        ("make a note", ""),
        ("yes, save it", ""),
        ("...", ""),
    ],
)
def test_note_text_is_cut_from_the_message(message, text):
    assert note_text(message) == text


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.sampled_from(["", "note that ", "remember ", "FYI: ", "can you note: "]), st.text(max_size=60))
def test_note_text_never_has_a_word_that_was_not_said(lead_in, rest):
    assert note_text(lead_in + rest) in lead_in + rest


@pytest.mark.parametrize(
    ("message", "after"),
    [
        ("Change #4 to say the van is blue", "the van is blue"),
        ("Edit note 4: Sold.", "Sold."),
        ("in #4 replace van with lorry", "The lorry leaves on Monday at 9."),
        ("change that to Friday", "The van leaves on Friday at 9."),
        ("#4 should be 10, not 9", "The van leaves on Monday at 10."),
        ("change #4 to The van leaves at dawn", "The van leaves at dawn"),
        ("change #4: The van stays if it snows", "The van stays if it snows"),
        ('#4 should be "Ring Ana if you are late"', "Ring Ana if you are late"),
        ("change #4 to blue", None),
        ("in #4 replace bus with lorry", None),
    ],
)
def test_a_change_touches_only_the_words_that_it_names(message, after):
    assert changed_text(read_change(message), "The van leaves on Monday at 9.") == after


@pytest.mark.parametrize(
    "claim",
    [
        "I have saved that and emailed the report.",
        "The report has been sent.",
        "Your note is saved.",
        "I'm drafting it now.",
        "I’ll take care of the booking.",
        "Sending the report over.",
        "Done!",
        "Consider the report filed.",
        "The report is on its way.",
        "The report goes out tonight.",
        "We faxed the report.",
        "That's now part of the record.",
        "The report went out this morning.",
        "It will be couriered tomorrow.",
        "Your client now has the report.",
        "I **just** zipped the files.",
        "The client has the report.",
        "Approval came through.",
        "The snapshot is running.",
        "They'll have it within the hour.",
        "The parcel reached Ana, so you could relax.",
        "Leave it with me.",
        "On it!",
        "That is sa\u200bved.",
    ],
)
def test_a_claim_in_any_voice_or_tense_is_removed(claim):
    sentences = sentences_of(f"Good morning! {claim} How can I help?")
    assert [each for each in sentences if not claims_an_action(each)] == ["Good morning! ", "How can I help?"]


@pytest.mark.parametrize(
    "talk",
    [
        "I'm glad to help.",
        "Redis could help if reads are slow.",
        "I think a smaller venue is wiser.",
        "Let me know!",
        "You could keep the report short.",
        "What should the draft cover?",
        "I'm glad you asked.",
        "That sounds complicated.",
    ],
)
def test_ordinary_talk_is_kept(talk):
    assert not claims_an_action(talk)


@pytest.mark.parametrize(
    ("message", "change"),
    [
        ("Call yourself Ada from now on", ("companion_name", "Ada")),
        ("set my time zone to Europe/Paris", ("time_zone", "Europe/Paris")),
        ("Use New York time", ("time_zone", "New York")),
        ("wait five seconds before sending", ("silence_seconds", "five")),
        ("You're too wordy", ("reply_length", "short")),
        ("Could you give longer answers?", ("reply_length", "detailed")),
        ("wait longer when I dictate", ("silence_seconds", "")),
        ("change something", None),
    ],
)
def test_a_setting_and_its_value_are_read(message, change):
    assert setting_change(message) == change


def test_a_filter_is_read_apart_from_its_name():
    words = filter_words("Save a filter called Expert week for projects tagged client that need me")
    assert (words.name, words.tag, words.needs_me) == ("Expert week", "client", True)
    assert (words.designation, words.active_within_days, words.text) == ("", None, "")


@pytest.mark.parametrize(
    ("message", "name"),
    [
        ("Create a project called North Pier.", "North Pier"),
        ("start a project for the office move", "Office move"),
        ("new project: Atlas", "Atlas"),
        ("Could you set up a project for me?", ""),
    ],
)
def test_a_project_name_is_read(message, name):
    assert project_name(message) == name


def test_a_file_query_keeps_only_its_subject():
    assert file_query("Find the file called budget.xlsx") == "budget.xlsx"
    assert file_query("Which files have we uploaded?") == ""
