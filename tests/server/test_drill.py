import shutil
import sys

import pytest

from benchmarks.drills.faults import FAULTS, run_drill
from benchmarks.drills.services import postgres_programs
from benchmarks.drills.stack import STACKS
from tests.support import need


@pytest.mark.parametrize("stack", STACKS)
def test_one_fault_of_each_kind_loses_nothing(stack, tmp_path):
    need(sys.platform == "linux", "Linux, to find the server's processes")
    if stack == "postgres":
        need(postgres_programs() and shutil.which("redis-server"), "PostgreSQL's server programs and redis-server")
    problems, summary = run_drill(stack_name=stack, folder=tmp_path, faults=len(FAULTS), seed=1)
    assert not problems, summary
