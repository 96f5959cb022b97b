# SKELETON: its owner replaces this file.
from loomworks.jobs.run import JobRun


def produce_render(run: JobRun) -> None:
    return None


def review_render(run: JobRun) -> None:
    return None
