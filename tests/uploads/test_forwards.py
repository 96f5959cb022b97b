"""Forwards and replies, laid out as each mail program does it."""

import pytest

from tests.uploads.test_conversations import ANA, BEN, credited, mail

MINUTES = ["Present: Ben, Cy", "Date: 28 February 2026", "The hut is shut."]
TEXT, HTML = "\n\n".join(MINUTES), "".join(f"<div>{line}</div><div><br></div>" for line in MINUTES)
BEN_HTML = 'Ben Ode &lt;<a href="mailto:ben@example.org">ben@example.org</a>&gt;'
OUTLOOK = f"<b>From:</b> {BEN_HTML}<br><b>Sent:</b> Monday, March 2, 2026 9:00 AM<br>"
OUTLOOK += "<b>To:</b> Ana; Cy<br><b>Subject:</b> Hut"
APPLE = {"From": BEN_HTML, "Subject": "<b>Hut</b>", "Date": "2 March 2026 at 09:00:21 GMT", "To": "ana@example.org"}
APPLE_ROWS = "".join(
    f"<div><span><b>{name}: </b></span><span>{value}<br></span></div>" for name, value in APPLE.items()
)
FORWARDS = {
    "gmail text": "See.\n\n---------- Forwarded message ---------\nFrom: Ben Ode <ben@example.org>\n"
    "Date: Mon, Mar 2, 2026 at 9:00\u202fAM\nSubject: Hut\nTo: Ana <ana@example.org>, Cy <\ncy@example.org>, Di <\n"
    f"di@example.org>\n\n\n{TEXT}",
    "gmail html": '<div dir="ltr">See.<br><br><div class="gmail_quote"><div class="gmail_attr">---------- Forwarded '
    'message ---------<br>From: <strong class="gmail_sendername">Ben Ode</strong> <span>&lt;ben@example.org&gt;</span>'
    f"<br>Date: Mon, Mar 2, 2026 at 9:00\u202fAM<br>Subject: Hut<br>To: Ana<br></div><br><br>{HTML}</div></div>",
    "outlook text": f"See.\n\n{'_' * 32}\nFrom: Ben Ode <ben@example.org>\nSent: 02 March 2026 09:00\nTo: Ana\n"
    f"Subject: Hut\nImportance: High\n\n{TEXT}",
    "outlook for mac text": "See.\n\nFrom: Ben Ode <ben@example.org>\nDate: Monday, 2 March 2026 at 09:00\nTo: Ana\n"
    f"Subject: Hut\n{TEXT}",
    "outlook web html": f'<div>See.</div><hr tabindex="-1"><div id="divRplyFwdMsg"><font>{OUTLOOK}</font>'
    f"<div>&nbsp;</div></div><div>{HTML}</div>",
    "outlook html": '<div class="WordSection1"><p>See.<o:p></o:p></p><div><div style="border:none;border-top:solid '
    f'#E1E1E1 1.0pt;padding:3.0pt 0in 0in 0in"><p>{OUTLOOK}</p></div></div><p><o:p>&nbsp;</o:p></p>{HTML}</div>',
    "apple text": "See.\n\n> Begin forwarded message:\n> \n> From: Ben Ode <ben@example.org>\n> Subject: Hut\n"
    "> Date: 2 March 2026 at 09:00:21 GMT\n> To: ana@example.org\n> \n> " + TEXT.replace("\n", "\n> "),
    "apple html": '<div>See.</div><div><br><blockquote type="cite"><div>Begin forwarded message:</div>'
    f'<br class="Apple-interchange-newline">{APPLE_ROWS}<br><div>{HTML}</div></blockquote></div>',
    "iphone text": "See.\n\nSent from my iPhone\n\nBegin forwarded message:\n\n> From: Ben Ode <ben@example.org>\n"
    "> Date: 2 March 2026 at 09:00:21 GMT\n> To: Ana\n> Subject: Hut\n> \n> " + TEXT.replace("\n", "\n> "),
    "iphone html": '<div>See.</div><div dir="ltr"><br>Begin forwarded message:<br><br></div><blockquote type="cite">'
    f'<div dir="ltr">{OUTLOOK.replace("Sent", "Date")}<br><br></div></blockquote>'
    f'<blockquote type="cite">{HTML}</blockquote>',
}


def forward(shape):
    message = mail(FORWARDS[shape])
    if shape.endswith("html"):
        message.set_content(f"<html><body>{FORWARDS[shape]}</body></html>", subtype="html")
    message.replace_header("Subject", "Fwd: Hut")
    return message


@pytest.mark.parametrize("shape", FORWARDS)
def test_a_forward_is_its_writers_and_keeps_lines_that_look_like_headers(shape):
    assert credited("a.eml", forward(shape).as_bytes()) == [(ANA, "See."), *((BEN, line) for line in MINUTES)]


@pytest.mark.parametrize(
    "line",
    [
        "On Monday 2 March 2026 Ben Ode wrote:",
        "On Monday 2 March 2026 at 09:00 Ben Ode <ben@example.org> wrote:",
        "On Monday, 2 March 2026 Ben Ode wrote:",
        "On Mon, Mar 2, 2026 Ben Ode <ben@example.org>\nwrote:",
    ],
)
def test_a_replys_attribution_needs_no_comma(line):
    html = f"<p>No.</p><div>{line.replace('<', '&lt;').replace('>', '&gt;')}</div><blockquote>It is shut.</blockquote>"
    for message in (mail(f"No.\n\n{line}\n> It is shut."), mail("No.", html)):
        assert credited("a.eml", message.as_bytes()) == [(ANA, "No."), (BEN, "It is shut.")]


def test_a_weekday_alone_credits_a_quotation_but_not_a_sentence():
    quoted, told = (mail(f"On Sunday Ben Ode wrote:\n\n{mark}It is shut.").as_bytes() for mark in ("> ", ""))
    assert credited("a.eml", quoted) == [("Ben Ode", "It is shut.")]
    assert "On Sunday Ben Ode wrote:" in " ".join(text for _, text in credited("a.eml", told))
