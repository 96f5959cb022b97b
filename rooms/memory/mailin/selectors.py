import hashlib
from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, Prefetch, Q, QuerySet
from django.utils import timezone
from django.utils.timesince import timesince

from loomworks.engagements.models import Engagement
from loomworks.jobs.models import ACTIVE_STATES
from loomworks.teams.selectors import operator_ever_since
from rooms.memory.mailin.models import Delivery, MailAddress, Mailbox
from rooms.memory.uploads.models import Upload
from rooms.memory.uploads.selectors import all_uploads

LONG_SILENCE = timedelta(minutes=10)
LAPSED = "The Operator who made the project’s address is no longer one, so it takes no mail. Make a new address."


def takes_mail() -> bool:
    return bool(settings.IMAP_HOST)


def mailbox_id() -> str:
    return hashlib.sha256(repr((settings.IMAP_HOST, settings.IMAP_USER, settings.IMAP_FOLDER)).encode()).hexdigest()


def addresses() -> QuerySet[MailAddress]:
    """Each has `is_answered_for`, which is false once its maker has stopped being an Operator."""
    found = MailAddress.objects.filter(engagement__erased_at=None).select_related("engagement", "made_by")
    return found.annotate(is_answered_for=operator_ever_since(person="made_by", time="created_at"))


def open_address(engagement: Engagement) -> MailAddress | None:
    return addresses().filter(engagement=engagement, closed_at=None).first()


def has_lapsed(address: MailAddress) -> bool:
    return not vars(address)["is_answered_for"]


def deliveries_to(engagement: Engagement) -> QuerySet[Delivery]:
    found = Delivery.objects.filter(engagement=engagement).select_related("drop")
    return found.prefetch_related(Prefetch("drop__uploads", all_uploads())).order_by("-created_at", "id")


def troubled(deliveries: QuerySet[Delivery], *, within: timedelta) -> QuerySet[Delivery]:
    unread = Upload.objects.filter(drop=OuterRef("drop"), read_at=None).exclude(job__state__in=ACTIVE_STATES)
    lately = deliveries.filter(created_at__gt=timezone.now() - within).exclude(outcome=Delivery.Outcome.IGNORED)
    return lately.filter(~Q(reason="") | Exists(unread))


def mailbox_problem() -> str:
    mailbox = Mailbox.objects.filter(id=mailbox_id()).first()
    if mailbox is None or mailbox.error:
        return mailbox.error if mailbox else "No worker has looked in the mailbox yet."
    last = mailbox.checked_at or mailbox.due_at
    if timezone.now() - last > LONG_SILENCE + timedelta(seconds=settings.IMAP_SECONDS):
        return f"No worker has looked in the mailbox for {timesince(last)}."
    return ""


def standing_problem(address: MailAddress | None) -> str:
    """Why mail to this address would not arrive now."""
    if address is None:
        return ""
    return LAPSED if has_lapsed(address) else mailbox_problem()


def status() -> tuple[bool, str]:
    if not takes_mail():
        return True, "No mailbox is set, so projects have no addresses."
    if problem := mailbox_problem():
        return False, problem
    failed = troubled(Delivery.objects.all(), within=timedelta(days=1))
    if count := failed.count():
        projects = Engagement.objects.filter(id__in=failed.values("engagement")).order_by("number")[:10]
        where = ", ".join(project.address for project in projects)
        return False, f"The mailbox answers, but {count:,} of the last day’s messages failed. See Mail in, in {where}."
    return True, f"Reading the mailbox of {settings.IMAP_ADDRESS}."
