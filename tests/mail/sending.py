"""Messages to a project, and what they became."""

from email.message import EmailMessage

from rooms.memory.mailin.decisions import renew_address
from rooms.memory.mailin.selectors import open_address
from rooms.memory.selectors import all_versions
from tests.support import acting, run_jobs


def address_of(project, operator):
    renew_address(engagement=project, actor=acting(operator))
    return open_address(project).email


def message(to, text="The hut is shut.", *files, **headers):
    made = EmailMessage()
    usual = {"From": "Ana Silva <ana@example.org>", "To": to, "Subject": "Hut", "Date": "3 Mar 2026 10:00 +0000"}
    for name, value in (usual | headers).items():
        made[name.replace("_", "-")] = value
    made.set_content(text)
    for name, data in files:
        made.add_attachment(data, "application", "octet-stream", filename=name)
    return made


def held(project):
    run_jobs("read_upload")
    return list(all_versions().filter(engagement=project, status__state="held").order_by("position"))


def texts(project):
    return sorted(version.content for version in held(project))
