# SKELETON: its owner replaces this file.
from loomworks.jobs.run import JobRun


def embed_notes(run: JobRun) -> None:
    return None


def queue_missing_vectors() -> None:
    return None
