from rest_framework import serializers

from loomworks.engagements.models import Engagement
from loomworks.web.api.operations import Call, operation
from rooms.example.decisions import make_example


class ExampleSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    name = serializers.CharField()


@operation("POST", gives=ExampleSerializer, status=202)
def make_example_engagement(call: Call) -> Engagement:
    """Make the example project, or give the one that you have.

    Its earlier minutes are saved and its handbook is confirmed in your name. Jobs then do the rest.
    """
    return make_example(actor=call.actor)
