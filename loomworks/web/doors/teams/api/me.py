from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers

from loomworks.accounts import profile, tokens
from loomworks.accounts.actors import require_person
from loomworks.accounts.models import Person, PersonalToken
from loomworks.web.api.operations import Call, operation


class MeSerializer(serializers.ModelSerializer):
    personal_engagement_id = serializers.UUIDField(source="space.id")

    class Meta:
        model = Person
        fields = ("id", "username", "display_name", "email", "time_zone", "personal_engagement_id")


class ProfileChangeSerializer(serializers.Serializer):
    display_name = serializers.CharField(required=False, allow_blank=True)
    email = serializers.CharField(required=False, allow_blank=True)
    password = serializers.CharField(required=False, trim_whitespace=False, help_text="Needed to change the email.")


class PasswordChangeSerializer(serializers.Serializer):
    current_password = serializers.CharField(trim_whitespace=False, max_length=1000)
    new_password = serializers.CharField(trim_whitespace=False, max_length=1000)


class PersonalTokenSerializer(serializers.Serializer):
    id = serializers.UUIDField(read_only=True)
    name = serializers.CharField()
    can_decide = serializers.BooleanField(default=False)
    created_at = serializers.DateTimeField(read_only=True)


class NewPersonalTokenSerializer(PersonalTokenSerializer):
    token = serializers.CharField(help_text="Shown only now.")


@operation("GET", gives=MeSerializer)
def read_me(call: Call) -> Person:
    """Read who you are, and the id of your own space."""
    return call.person


@operation("POST", body=ProfileChangeSerializer, gives=MeSerializer)
def change_my_profile(call: Call) -> Person:
    """Change your name or your email address."""
    person = require_person(call.actor)
    profile.change_profile(person=person, **{"display_name": person.display_name, "email": person.email} | call.body)
    return person


@operation("POST", body=PasswordChangeSerializer, status=204)
def change_my_password(call: Call) -> None:
    """Change your password, which signs you out of every browser."""
    profile.change_password(person=require_person(call.actor), **call.body)


@operation("GET", gives=PersonalTokenSerializer, paged=True)
def list_my_tokens(call: Call) -> QuerySet[PersonalToken]:
    """List your tokens that are in force."""
    return tokens.personal_tokens(person=call.person)


@operation("POST", body=PersonalTokenSerializer, gives=NewPersonalTokenSerializer, status=201)
def make_my_token(call: Call) -> dict[str, Any]:
    """Make a token. Only a token that can decide may do so."""
    row, token = tokens.issue_personal_token(person=require_person(call.actor), **call.body)
    return {**vars(row), "token": token}


@operation("POST", status=204)
def revoke_my_token(call: Call, token_id: UUID) -> None:
    """Revoke one of your tokens."""
    tokens.revoke_personal_token(person=require_person(call.actor), token_id=token_id)
