"""Room for Python's call stack.

CPython keeps frames in 16 KB blocks, and asks the system for a block whenever a call passes the end of one, only to
give it back on return. Templates and queries cross such an edge thousands of times in a request.
"""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
SLOTS = 2**16  # A block is rounded up to a power of two, so as much again is left for the calls below.


def roomy(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """The same function, called from a frame so large that it gets one large block. Unused pages cost no memory."""

    def call(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        return function(*arguments, **keywords)

    call.__code__ = call.__code__.replace(co_stacksize=SLOTS)
    return call
