"""A person's changes to their own account."""

from django.conf import settings
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.module_loading import import_string

from loomworks.accounts.models import Person
from loomworks.errors import Invalid
from loomworks.ratelimits import check_rate
from loomworks.text import clean_line


def change_profile(*, person: Person, display_name: str, email: str, password: str = "") -> None:
    """A reset link goes to the email address, so changing it takes the password."""
    display_name = clean_line(display_name, name="Your name", limit=150, required=False)
    email = clean_line(email, name="The email address", limit=254, required=False)
    if email != person.email:
        try:
            if email:
                validate_email(email)
        except ValidationError as error:
            raise Invalid("That is not a valid email address.") from error
        _check_password(person, password, refusal="Changing your email address needs your current password.")
    is_renamed = display_name != person.display_name
    person.display_name, person.email = display_name, email
    person.save(update_fields=["display_name", "email"])
    if is_renamed:
        import_string(settings.PERSON_RENAMED)(person)


def change_password(*, person: Person, current_password: str, new_password: str) -> None:
    _check_password(person, current_password, refusal="That is not your current password.")
    try:
        validate_password(new_password, person)
    except ValidationError as error:
        raise Invalid(" ".join(error.messages), code="weak_password") from error
    person.set_password(new_password)
    person.save(update_fields=["password"])


def _check_password(person: Person, password: str, *, refusal: str) -> None:
    check_rate("anonymous", person.id)  # As slow as guessing from outside.
    if not person.check_password(password):
        raise Invalid(refusal, code="wrong_password")
