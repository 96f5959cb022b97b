from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from delegation.grants.phrases import recognise_grant, recognise_revocation
from delegation.grants.terms import Capability, Mode

DERIVE, DRAFT, REVISE, RENDER = Capability
NOW = datetime(2031, 3, 5, 9, 30, tzinfo=ZoneInfo("Asia/Tokyo"))  # a Wednesday


def read(message):
    return recognise_grant(message, now=NOW, project_names=["Spring Fair", "E0007"])


@pytest.mark.parametrize(
    ("message", "capabilities"),
    [
        ("You can draft specifications", [DRAFT]),
        ("you may revise drafts.", [REVISE]),
        ("Go ahead and take snapshots", [DERIVE]),
        ("I allow the Companion to make reports", [DRAFT]),
        ("Feel free to organise the notes", [DERIVE]),
        ("I authorise you to render PDFs", [RENDER]),
        ("OK, you’re allowed to write up status reports", [DRAFT]),
        ("I'm fine with you drafting documents for me", [DRAFT]),
        ("From now on you have my permission to generate artifacts", [RENDER]),
        ("You can draft, revise and render specifications", [DRAFT, REVISE, RENDER]),
    ],
)
def test_a_permission_followed_by_an_ability_is_a_grant_that_asks_first(message, capabilities):
    words = read(message)
    assert (list(words.capabilities), words.mode, words.text, words.unread) == (
        capabilities,
        Mode.PER_ACTION,
        message,
        "",
    )


@pytest.mark.parametrize(
    "message",
    [
        "You can park behind the shed",
        "You can render the wall with lime",
        "You may organise the picnic",
        "You can edit documents in the shared drive",
        "You can create files on the scratch disk",
        "You can't draft specifications",
        "You can not draft specifications",
        "You may no longer draft specifications",
        "Can you draft specifications?",
        "You can draft specifications?",
        "Ana said you can draft specifications",
        '"You can draft specifications"',
        "If I agree, you can draft specifications",
        "Draft the handbook",
        "Take a snapshot without asking",
        "From now on, draft specs in French",
        "From now on, take snapshots",
        "From now on, never take snapshots without asking",
        "From now on, take snapshots without asking if Ana agrees",
        "Don't take snapshots without asking",
        "Don't ask me to take snapshots",
    ],
)
def test_other_sentences_are_not_grants(message):
    assert read(message) is None


@pytest.mark.parametrize(
    "message",
    [
        "You don't need to ask before taking snapshots",
        "You don't need my approval to make snapshots",
        "Stop asking me before taking snapshots",
        "From now on, take snapshots without asking me",
        "Take a snapshot automatically from now on",
        "In this project, take snapshots on your own",
    ],
)
def test_no_need_to_ask_is_a_grant_given_in_advance(message):
    words = read(message)
    assert (words.capabilities, words.mode) == ((DERIVE,), Mode.PRE_AUTHORIZED)


def test_the_text_is_cut_from_the_raw_message():
    assert read("Remember about me: You MAY draft specs.").text == "You MAY draft specs."


@pytest.mark.parametrize(
    ("ending", "mode"),
    [
        ("without asking me first", Mode.PRE_AUTHORIZED),
        ("automatically, in all my projects", Mode.PRE_AUTHORIZED),
        ("- no need to ask", Mode.PRE_AUTHORIZED),
        ("whenever you like", Mode.PER_ACTION),
        ("on your own, but ask me first", Mode.PER_ACTION),
        ("but never without asking", Mode.PER_ACTION),
        ("without asking if Ana agrees", Mode.PER_ACTION),
    ],
)
def test_only_plain_words_pre_authorise(ending, mode):
    assert read(f"You can take snapshots {ending}").mode == mode


@pytest.mark.parametrize(
    ("ending", "expiry"),
    [
        ("until Friday", "2031-03-07 23:59"),
        ("until tomorrow", "2031-03-06 23:59"),
        ("until 1 February", "2032-02-01 23:59"),
        ("until 2031-06-30", "2031-06-30 23:59"),
        ("for two weeks", "2031-03-19 09:30"),
        ("for the next hour", "2031-03-05 10:30"),
        ("today", "2031-03-05 23:59"),
        ("until the end of the month", "2031-03-31 23:59"),
    ],
)
def test_an_expiry_is_read_in_the_speakers_zone(ending, expiry):
    words = read(f"You can take snapshots {ending}")
    assert (f"{words.expires_at:%F %H:%M}", words.expires_at.tzinfo, words.unread) == (expiry, NOW.tzinfo, "")


def test_scope_and_constraints():
    words = read("You can draft FAQs for the spring fair project, up to 3 times")
    assert (words.shape_types[DRAFT], words.max_uses, words.unread) == ("faq", 3, "")
    assert read("You can draft and render FAQs").shape_types == {DRAFT: "faq", RENDER: "faq"}
    assert read("You can draft handbooks and revise FAQs").shape_types == {DRAFT: "handbook", REVISE: "faq"}
    assert read("You can draft specs until 31 February").unread == "until 31 February"


@pytest.mark.parametrize(
    ("message", "capabilities"),
    [
        ("You can no longer take snapshots", (DERIVE,)),
        ("Revoke the permission to revise drafts", (REVISE,)),
        ("You can't render artifacts any more", (RENDER,)),
        ("Revoke your permissions", ()),
        ("Should I revoke your permission to draft?", None),
        ("Don't revoke your permission to draft", None),
        ("Forget where I parked", None),
        ("You're no longer allowed to draft", (DRAFT,)),
        ("You can't render any more", (RENDER,)),
        ("Cancel the drafting permission", (DRAFT,)),
        ("Take back all the permissions I gave you", ()),
        ("You can no longer draft if Ana says so", None),
        ("You can no longer park behind the shed", None),
        ("You can't use the side gate any more", None),
        ("You can no longer edit documents in the shared drive", None),
        ("Cancel the planning permission", None),
        ("Withdraw the grant application", None),
    ],
)
def test_revocations(message, capabilities):
    assert recognise_revocation(message) == capabilities
