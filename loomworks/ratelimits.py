"""Requests per minute, counted in Redis where there is one and in each process otherwise."""

import time

from django.conf import settings
from django.core.cache import cache
from redis import RedisError

from loomworks.errors import RateLimited


def check_rate(bucket: str, who: object) -> None:
    if not settings.RATE_LIMITS_ON:
        return
    limit = settings.RATE_LIMITS_PER_MINUTE[bucket]
    key = f"rate:{bucket}:{who}:{int(time.time() // 60)}"
    try:
        used = 1 if cache.add(key, 1, timeout=120) else cache.incr(key)
    except (RedisError, ValueError):
        return  # A lost counter must not take the product down with it.
    if used > limit:
        raise RateLimited(f"Too many requests: the limit is {limit:,} a minute. Try again in a minute.")
