# SKELETON: its owner replaces this file.
from loomworks.jobs.run import JobRun


def produce_shape(run: JobRun) -> None:
    return None
