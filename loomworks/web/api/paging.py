"""Lists are `{count, next, results}`."""

from functools import cache
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param


class PagingSerializer(serializers.Serializer):
    limit = serializers.IntegerField(min_value=1, max_value=1000, default=100)
    offset = serializers.IntegerField(min_value=0, max_value=10**9, default=0)


@cache
def page_serializer(row: type[serializers.Serializer]) -> type[serializers.Serializer]:
    fields = {
        "count": serializers.IntegerField(),
        "next": serializers.URLField(allow_null=True),
        "results": row(many=True),
    }
    return type(f"{row.__name__.removesuffix('Serializer')}Page", (serializers.Serializer,), fields)


def page_of(request: Request, rows: Any) -> dict[str, Any]:
    paging = PagingSerializer(data=request.query_params)
    paging.is_valid(raise_exception=True)
    start = paging.validated_data["offset"]
    end = start + paging.validated_data["limit"]
    count = rows.count() if isinstance(rows, QuerySet) else len(rows)
    here = settings.PUBLIC_URL + request.get_full_path() if settings.PUBLIC_URL else request.build_absolute_uri()
    return {
        "count": count,
        "next": replace_query_param(here, "offset", end) if end < count else None,
        "results": rows[start:end],
    }
