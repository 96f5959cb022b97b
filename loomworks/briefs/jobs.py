# SKELETON: its owner replaces this file.
from loomworks.jobs.run import JobRun


def induct_seed(run: JobRun) -> None:
    return None
