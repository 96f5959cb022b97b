# SKELETON: its owner replaces this file.
from loomworks.jobs.run import JobRun


def read_upload(run: JobRun) -> None:
    return None
