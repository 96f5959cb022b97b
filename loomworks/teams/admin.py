from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest

from loomworks.accounts.models import Person
from loomworks.admin import FilteredAdmin, ProjectRowAdmin, ReadOnlyAdmin
from loomworks.teams.models import FirstVisit, Invitation
from loomworks.teams.selectors import projects_managed_only_by


class PersonForm(forms.ModelForm):
    """Refuses a change that would leave a project, or the installation, with nobody to manage it."""

    def clean(self) -> dict[str, Any]:
        person, asked = self.instance, self.cleaned_data
        if not asked["is_active"] and (stranded := projects_managed_only_by(person)):
            addresses = ", ".join(project.address for project in stranded)
            raise forms.ValidationError(
                f"{person} is the only Operator of {addresses}. They must first make somebody else an Operator there, "
                "or archive a project that has no other member."
            )
        rights = ("is_active", "is_staff", "is_superuser")
        superusers = Person.objects.filter(**dict.fromkeys(rights, True))
        if not all(asked[right] for right in rights) and list(superusers[:2]) == [person]:
            raise forms.ValidationError(f"{person} is the last superuser. Make somebody else one first.")
        return asked


@admin.register(Person)
class PersonAdmin(FilteredAdmin):
    """No password and no email can be set here: either would let staff sign in as somebody, and decide for them."""

    form = PersonForm
    fields = (
        *("username", "display_name", "email", "time_zone", "is_placeholder", "date_joined", "last_login"),
        *("is_active", "is_staff", "is_superuser", "groups"),
    )
    readonly_fields = fields[:7]
    list_display = ("username", "display_name", "email", "is_active", "is_staff", "last_login")
    list_filter = ("is_active", "is_staff", "is_placeholder")
    search_fields = ("username", "display_name", "email")
    ordering = ("username",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Person | None = None) -> bool:
        return request.user.is_superuser and not (obj and obj.is_placeholder)

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


@admin.register(Invitation)
class InvitationAdmin(ProjectRowAdmin):
    exclude = ("digest",)
    list_display = ("engagement", "designation", "expires_at", "revoked")
    list_filter = ("designation", "revoked")
    search_fields = ("engagement__name",)


@admin.register(FirstVisit)
class FirstVisitAdmin(ReadOnlyAdmin):
    list_display = ("at",)
    search_fields = ("at",)
