# SKELETON: its owner replaces this file.
from loomworks.jobs.run import JobRun


def check_drift(run: JobRun) -> None:
    return None
