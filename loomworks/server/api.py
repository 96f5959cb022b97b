from rest_framework import serializers

from loomworks.server.status import StatusPart, parts_for
from loomworks.web.api.operations import Call, operation


class StatusPartSerializer(serializers.Serializer):
    name = serializers.CharField()
    is_well = serializers.BooleanField()
    detail = serializers.CharField()


@operation("GET", gives=StatusPartSerializer, paged=True)
def read_status(call: Call) -> list[StatusPart]:
    """For staff: the database, broker, workers, queue, file store and models."""
    return parts_for(call.person)
