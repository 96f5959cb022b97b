# SKELETON: its owner replaces this file.
from loomworks.jobs.run import JobRun


def derive_manifestation(run: JobRun) -> None:
    return None
