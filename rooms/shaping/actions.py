# SKELETON: its owner replaces this file.


def declare_default_types(*, engagement: object, actor: object) -> None:
    return None
