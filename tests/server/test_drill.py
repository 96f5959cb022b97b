import shutil
import sys

import pytest

from benchmarks.drills.faults import FAULTS, Drill, run_drill
from benchmarks.drills.server import Server
from benchmarks.drills.services import postgres_programs
from benchmarks.drills.stack import STACKS
from tests.databases import migrated
from tests.support import need

pytestmark = pytest.mark.slow

# To keep the run short, most faults go to one stack. Both wait for a render, so a confirmation has got through.
ON_BOTH = {Drill.kill_worker_in_mid_render}
ON_POSTGRES = {Drill.kill_broker, Drill.stop_database, Drill.kill_machine, Drill.deliver_twice}
SHARES = {"postgres": ON_POSTGRES | ON_BOTH, "embedded": set(FAULTS) - ON_POSTGRES}


@pytest.mark.parametrize("stack", STACKS)
def test_a_short_drill_loses_nothing(stack, tmp_path):
    need(sys.platform == "linux", "Linux, to find the server's processes")
    if stack == "postgres":
        need(postgres_programs() and shutil.which("redis-server"), "PostgreSQL's server programs and redis-server")
    else:
        migrated(Server(tmp_path / "machine-0"))
    kinds = [fault for fault in FAULTS if fault in SHARES[stack]]
    problems, summary = run_drill(stack_name=stack, folder=tmp_path, faults=len(kinds), seed=1, kinds=kinds)
    assert not problems, summary
