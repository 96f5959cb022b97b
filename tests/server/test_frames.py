import resource
from concurrent.futures import ThreadPoolExecutor

from loomworks.frames import roomy


def descend(depth):
    return depth and 1 + descend(depth - 1)


def pages_asked_for(*, descents):
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    assert all(descend(500) == 500 for _ in range(descents))
    return resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before


def test_deep_calls_do_not_ask_the_system_for_memory_each_time():
    with ThreadPoolExecutor(1) as fresh_stack:
        assert fresh_stack.submit(roomy(pages_asked_for), descents=1_000).result() < 1_000
