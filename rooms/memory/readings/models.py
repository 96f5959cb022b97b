"""Readings are derived, and can be made again. People's corrections are in the record, and outlast every reading."""

from datetime import date

from django.db import models
from django.db.models import Q
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement, ProjectRow
from loomworks.record.models import Text
from loomworks.record.visibility import Visible
from rooms.memory.models import Assertion, AssertionVersion, Source
from rooms.memory.readings.reader.notes import SUBJECT_LIMIT, Day
from rooms.memory.readings.vocabulary import Basis, Boilerplate, DayBasis, Effect, EntryState, Kind, Outcome, Precision


class Dated(ProjectRow):
    said_on = models.DateField(null=True, help_text="The first of the month, if only the month is known.")
    precision = models.CharField(max_length=8, choices=Precision, blank=True)

    class Meta:
        abstract = True

    @property
    def day(self) -> Day | None:
        return Day(self.said_on, self.precision) if self.said_on else None

    def put_day(self, day: Day | None) -> None:
        self.said_on, self.precision = (day.first, day.precision) if day else (None, "")


class ReadingProgress(ProjectRow):
    exported = False

    engagement = models.OneToOneField(Engagement, on_delete=models.PROTECT, related_name="+")
    position = models.PositiveBigIntegerField(default=0, help_text="Events up to here have been followed.")
    edition = models.PositiveSmallIntegerField(default=0, help_text="Every note up to there was read by this reader.")

    class Meta:
        verbose_name_plural = "reading progress"


class Reading(Dated):
    exported = False

    version = models.OneToOneField(AssertionVersion, on_delete=models.PROTECT, related_name="reading")
    edition = models.PositiveSmallIntegerField(help_text="Of the reader that made it.")
    day_basis = models.CharField(max_length=16, choices=DayBasis, blank=True)
    doubtful = models.BooleanField(default=False, help_text="A person should choose its day.")
    subject = models.CharField(max_length=SUBJECT_LIMIT, blank=True)
    subject_key = models.CharField(max_length=SUBJECT_LIMIT, blank=True)
    subject_from = models.ForeignKey(
        Assertion, null=True, on_delete=models.PROTECT, related_name="+", help_text="The note that lent its subject."
    )
    boilerplate = models.CharField(max_length=16, choices=Boilerplate, blank=True)
    fingerprint = models.CharField(max_length=32, blank=True, help_text="Of words that could be a footer.")
    reports = models.BooleanField(default=False, help_text="It may say that something was done, or undone.")
    as_read = models.JSONField(default=dict, help_text="What the reader found, before people's corrections.")

    owner_lookups = ("version__status__private_to",)
    objects = Visible["Reading"]()

    class Meta:
        indexes = [
            models.Index(fields=["engagement", "said_on"], name="reading_by_day"),
            models.Index(fields=["engagement", "subject_key", "said_on"], name="reading_by_subject"),
            models.Index(fields=["engagement", "fingerprint"], name="reading_by_words"),
            models.Index(fields=["engagement"], condition=Q(doubtful=True), name="reading_doubtful"),
            models.Index(fields=["engagement", "said_on"], condition=Q(reports=True), name="reading_reports"),
        ]

    @property
    def day_choices(self) -> list[Day]:
        """What a doubtful day could be."""
        return [Day.parse(each) for each in self.as_read.get("choices", [])] if self.doubtful else []


class Mention(ProjectRow):
    """An identifier that a note names. One in its heading has no `start`."""

    exported = False

    version = models.ForeignKey(AssertionVersion, on_delete=models.PROTECT, related_name="mentions")
    identifier = models.CharField(max_length=SUBJECT_LIMIT)
    start = models.PositiveIntegerField(null=True)

    owner_lookups = ("version__status__private_to",)
    objects = Visible["Mention"]()

    class Meta:
        indexes = [models.Index(fields=["engagement", "identifier"], name="mention_by_identifier")]


class Entry(Dated):
    """A decision, action, risk or open question: a span of one version of a note. Reading again keeps its id."""

    exported = False

    version = models.ForeignKey(AssertionVersion, on_delete=models.PROTECT, related_name="entries")
    kind = models.CharField(max_length=16, choices=Kind)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    basis = models.CharField(max_length=16, choices=Basis)
    sort_day = models.DateField(default=date.min, help_text="Its day, with an unknown one before all others.")
    display_number = models.PositiveIntegerField(help_text="The note's, repeated so that one index orders each list.")
    subject = models.CharField(max_length=SUBJECT_LIMIT, blank=True)
    subject_key = models.CharField(max_length=SUBJECT_LIMIT, blank=True)
    outcome = models.CharField(max_length=16, choices=Outcome, blank=True)
    reason_start = models.PositiveIntegerField(default=0)
    reason_end = models.PositiveIntegerField(default=0)
    owner = models.CharField(max_length=SUBJECT_LIMIT, blank=True, help_text="As the note names them.")
    owner_member = models.ForeignKey(Person, null=True, on_delete=models.PROTECT, related_name="+", db_index=False)
    due_on = models.DateField(null=True)
    state = models.CharField(max_length=16, choices=EntryState)
    ended_by = models.ForeignKey(
        Assertion, null=True, on_delete=models.PROTECT, related_name="+", help_text="What finished or superseded it."
    )
    correction = models.ForeignKey("EntryCorrection", null=True, on_delete=models.PROTECT, related_name="+")
    own = models.JSONField(default=dict, help_text="What this mention alone says of its state, owner and due day.")
    family = models.UUIDField(null=True, db_index=True, help_text="Shared by entries in much the same words.")
    carried_from = models.UUIDField(null=True, db_index=True, help_text="Its first mention, if this is a later one.")

    owner_lookups = ("version__status__private_to",)
    objects = Visible["Entry"]()

    class Meta:
        verbose_name_plural = "entries"
        indexes = [
            models.Index(fields=["engagement", "kind", "sort_day", "display_number", "start"], name="entry_by_day"),
            models.Index(fields=["engagement", "kind", "state", "sort_day"], name="entry_by_state"),
            models.Index(fields=["engagement", "kind", "state", "due_on"], name="entry_by_due_day"),
            models.Index(fields=["engagement", "subject_key", "sort_day"], name="entry_by_subject"),
            models.Index(fields=["engagement", "owner"], name="entry_by_owner"),
            models.Index(
                fields=["engagement", "kind", "state"], condition=Q(correction__isnull=False), name="entry_corrected"
            ),
        ]

    @property
    def text(self) -> str:
        return self.version.content[self.start : self.end]

    @property
    def reason(self) -> str:
        return self.version.content[self.reason_start : self.reason_end]

    @property
    def is_overdue(self) -> bool:
        return self.state == EntryState.OPEN and self.due_on is not None and self.due_on < timezone.localdate()


class Assignment(ProjectRow):
    """Each member among an entry's owners."""

    exported = False

    entry = models.ForeignKey(Entry, on_delete=models.CASCADE, related_name="assignments")
    person = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")


class Suggestion(ProjectRow):
    """A later note that seems to end an entry. It changes nothing until a person accepts it."""

    exported = False

    entry = models.ForeignKey(Entry, on_delete=models.CASCADE, related_name="suggestions")
    effect = models.CharField(max_length=16, choices=Effect)
    later = models.ForeignKey(AssertionVersion, on_delete=models.PROTECT, related_name="+")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()

    @property
    def text(self) -> str:
        return self.later.content[self.start : self.end]


class DayCorrection(Dated):
    """Has the id of its note, or of its source when it is for a whole file. With no day, the reader's stands again."""

    source = models.ForeignKey(Source, null=True, on_delete=models.PROTECT, related_name="+")
    assertion = models.ForeignKey(Assertion, null=True, on_delete=models.PROTECT, related_name="+")
    depth = models.PositiveSmallIntegerField(
        null=True, help_text="If it was set for a section: how many of the note's headings name that section."
    )


class BoilerplateCorrection(ProjectRow):
    """Has the id of its note."""

    assertion = models.OneToOneField(Assertion, on_delete=models.PROTECT, related_name="+")
    is_boilerplate = models.BooleanField()


class EntryCorrection(ProjectRow):
    """All that people have said of one entry. An empty column is left to the reader."""

    assertion = models.ForeignKey(Assertion, on_delete=models.PROTECT, related_name="+")
    version = models.ForeignKey(AssertionVersion, on_delete=models.PROTECT, related_name="+")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    read_as = models.CharField(max_length=16, choices=Kind, blank=True, help_text="Empty if a person added it.")
    kind = models.CharField(max_length=16, choices=Kind)
    subject = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+")
    outcome = models.CharField(max_length=16, choices=Outcome, blank=True)
    owner = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+")
    owner_member = models.ForeignKey(Person, null=True, on_delete=models.PROTECT, related_name="+", db_index=False)
    due_is_set = models.BooleanField(default=False)
    due_on = models.DateField(null=True)
    state = models.CharField(max_length=16, choices=EntryState, blank=True)
    state_set_at = models.DateTimeField(null=True)
    ended_by = models.ForeignKey(Assertion, null=True, on_delete=models.PROTECT, related_name="+")
    position = models.PositiveBigIntegerField(help_text="Of its last event.")
    corrected_by = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+", db_index=False)


class DeclinedSuggestion(ProjectRow):
    """Has the id of the suggestion, which reading again would give it too."""

    assertion = models.ForeignKey(Assertion, on_delete=models.PROTECT, related_name="+")
    later = models.ForeignKey(Assertion, on_delete=models.PROTECT, related_name="+")


class NameClaim(ProjectRow):
    """A member's word that a name in the notes means them, or does not."""

    person = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+", db_index=False)
    name = models.ForeignKey(Text, on_delete=models.PROTECT, related_name="+")
    is_theirs = models.BooleanField()
