"""Mail, chat and transcripts: only what was said, credited to whoever said it."""

import io
import json
import zipfile
from email.message import EmailMessage

import docx
import pytest

from rooms.memory.uploads.readers.formats import is_bundle
from tests.uploads.builders import read, saved, texts

ANA, BEN = "Ana Silva on 3 March 2026", "Ben Ode on 2 March 2026"


def mail(text, html=None):
    message = EmailMessage()
    message["From"], message["Subject"] = "Ana Silva <ana@example.org>", "Re: Hut"
    message["Date"] = "Tue, 3 Mar 2026 10:00 +0000"
    message.set_content(text)
    if html:
        message.add_alternative(html, subtype="html")
    return message


def credited(name, data):
    return [(passage.locator, passage.text) for passage in read(name, data).passages]


@pytest.mark.parametrize(
    ("body", "notes"),
    [
        ("Hi all,\n\nIt is booked.\n\nThanks,\nAna\nSecretary | The Society\n020 7946 0000", ["It is booked."]),
        ("Dear Ben, it is booked. Thanks, Ana", ["it is booked."]),
        ("Yes.\nBest regards\nAna\n\nP.S. Bring cups.", ["Yes.", "P.S. Bring cups."]),
        ("Yes.\n\nCheers\nAna\nHire £40\n\nThis email is confidential.", ["Yes.", "Hire £40"]),
        ("Rota:\n- Ben\n\nKind regards,\n\nAna\n\nSent from my phone", ["Rota: Ben"]),
        ("Morning: set up.\n\nThanks for the urn.", ["Morning: set up.", "Thanks for the urn."]),
    ],
)
def test_an_email_gives_only_what_it_says(body, notes):
    reading = read("a.eml", mail(body).as_bytes())
    assert ([passage.text for passage in reading.passages], reading.warnings) == (notes, [])


@pytest.mark.parametrize(
    "message",
    [
        mail("No.\n\nOn Mon, Mar 2, 2026 at 9:00 AM Ben Ode <ben@example.org> wrote:\n> It is shut.\n> Ben"),
        mail("No.\n\nFrom: Ben Ode <ben@example.org>\nSent: 2 March 2026 09:00\nTo: Ana\nSubject: Hut\n\nIt is shut."),
        mail("No.", "<p>No.</p><div>On 2 Mar 2026, Ben Ode wrote:</div><blockquote>It is shut.</blockquote>"),
    ],
)
def test_a_quoted_message_keeps_its_own_author_and_day(message):
    assert credited("a.eml", message.as_bytes()) == [(ANA, "No."), (BEN, "It is shut.")]


def test_an_attachment_is_found_wherever_it_is():
    inside, alone = mail("Use HTML.", "<p>See this.</p>"), mail("")
    inside.get_payload()[1].add_attachment("Gate at nine.", filename="rota.txt")
    alone.set_content("Gate at nine.", filename="rota.txt")
    assert texts("a.eml", inside.as_bytes()) == ["See this.", "Gate at nine."]
    assert texts("a.eml", alone.as_bytes()) == ["Gate at nine."]


def test_a_mailbox_is_read_as_threads_in_order_with_nothing_twice():
    envelope = b"From someone@example.org Tue Mar  3 10:00:00 2026\n"
    reply = mail("No.\n\nOn 2 Mar 2026, Ben Ode wrote:\n> From today it is shut.").as_bytes()
    first = b"From: Ben Ode <ben@example.org>\nSubject: Hut\nDate: 2 Mar 2026 09:00 +0000\n\n>From today it is shut.\n"
    passages = read("file", envelope + reply + b"\n" + envelope + first).passages
    assert [(passage.heading, passage.locator, passage.text) for passage in passages] == [
        (["Hut"], BEN, "From today it is shut."),
        (["Hut"], ANA, "No."),
    ]


def test_a_slack_export_is_read_as_dated_threads_with_names():
    parts = {
        "users": [{"id": "U1", "profile": {"real_name": "Ana Silva"}}, {"id": "U2", "real_name": "Ben Ode"}],
        "channels": [{"id": "C1", "name": "plots"}],
        "plots/2026-03-02": [
            {"user": "U1", "ts": "1.0", "subtype": "channel_join", "text": "<@U1> has joined"},
            {"user": "U2", "ts": "2.0", "thread_ts": "2.0", "text": "<@U1>, is it ~£4~ £5?"},
            {"user": "U2", "ts": "3.0", "text": "See <https://example.org/a|the plan> &amp; <#C1>."},
        ],
        "plots/2026-03-03": [{"user": "U1", "ts": "4.0", "thread_ts": "2.0", "text": "Yes."}],
        "D123/2026-03-03": [{"user": "U1", "ts": "5.0", "text": "Between us."}],
    }
    with zipfile.ZipFile(file := io.BytesIO(), "w") as export:
        for name, content in parts.items():
            export.writestr(f"{name}.json", json.dumps(content))
    reading = read("export.zip", file.getvalue())
    assert [(passage.locator, passage.text) for passage in reading.passages] == [
        (BEN, "Ben Ode: @Ana Silva, is it [struck out: £4] £5?"),
        (ANA, "Ana Silva: Yes."),
        (BEN, "Ben Ode: See the plan (https://example.org/a) & #plots."),
    ]
    assert reading.passages[1].heading == ["#plots", "2 March 2026", "Thread: @Ana Silva, is it [struck out: £4] £5?"]
    assert reading.warnings == ["Private channels and direct messages were left out (1)."]
    assert not is_bundle(file.getvalue())


@pytest.mark.parametrize(
    ("cues", "notes"),
    [
        (["<v Ana>Agreed.", "I object."], ["Ana: Agreed.", "I object."]),
        (["Ana: Agreed.", "I object."], ["Ana: Agreed.", "I object."]),
        (["<v Ana>One thing.\nParking: it is shut."], ["Ana: One thing. Parking: it is shut."]),
        (["Ana: One thing.\nParking: it is shut.", "Ben: Oh."], ["Ana: One thing. Parking: it is shut.", "Ben: Oh."]),
        (["NOTE the gate is shut.\n\nNOTE a remark"], ["NOTE the gate is shut."]),
        (["Ana: Who?", "ben's phone: Me."], ["Ana: Who?", "ben's phone: Me."]),
    ],
)
def test_words_go_to_their_speaker_or_to_nobody(cues, notes):
    assert texts("a.vtt", "WEBVTT\n\n" + "".join(f"0:0:1.0 --> 0:0:2.0\n{cue}\n\n" for cue in cues)) == notes


@pytest.mark.parametrize("cue", ["0:0:{1}.0 --> 0:0:9.0\n{0}\n{2}", "{0}   0:0{1}\n{2}"])
def test_a_transcript_saved_as_a_word_document(cue):
    document = docx.Document()
    for turn in [("Ana", 1, "Who pays?"), ("Ben", 4, "I do."), ("Ana", 7, "Good.")]:
        document.add_paragraph(cue.format(*turn))
    reading = read("a.docx", saved(document))
    answer = reading.passages[1]
    assert (answer.locator, answer.text, answer.layout) == ("Ben at 00:00:04", "Ben: I do.", {"speaker": [0, 3]})
    assert reading.warnings == []
