# SKELETON: its owner replaces this file.


def authenticate_agent(token: str, channel: object) -> None:
    return None
