# SKELETON: its owner replaces this file.


def verify(engagement: object) -> list[object]:
    return []
