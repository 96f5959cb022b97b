# SKELETON: its owner replaces this file.


def erase(erasure: object) -> None:
    return None
