# SKELETON: its owner replaces this file.


def first_visit_path() -> str | None:
    return None
