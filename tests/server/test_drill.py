import shutil
import sys

import pytest

from benchmarks.drills.faults import FAULTS, Drill, run_drill
from benchmarks.drills.services import postgres_programs
from benchmarks.drills.stack import STACKS
from tests.support import need

# To keep the run short, each stack is spared some faults that the other one gets.
SPARED = {
    "embedded": {Drill.kill_machine, Drill.kill_background_worker},
    "postgres": {Drill.kill_web_server, Drill.refuse_file_writes, Drill.hang_model},
}


@pytest.mark.parametrize("stack", STACKS)
def test_a_short_drill_loses_nothing(stack, tmp_path):
    need(sys.platform == "linux", "Linux, to find the server's processes")
    if stack == "postgres":
        need(postgres_programs() and shutil.which("redis-server"), "PostgreSQL's server programs and redis-server")
    kinds = [fault for fault in FAULTS if fault not in SPARED[stack]]
    problems, summary = run_drill(stack_name=stack, folder=tmp_path, faults=len(kinds), seed=1, kinds=kinds)
    assert not problems, summary
