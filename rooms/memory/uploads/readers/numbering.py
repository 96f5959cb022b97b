"""A list's number as it is printed."""

ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5}
ROMAN |= {"iv": 4, "i": 1}


def numeral(count: int, style: str) -> str:
    """`style` is the first of its series: 1, 01, a, A, i or I."""
    if style not in {"a", "A", "i", "I"} or not 0 < count < 4_000:
        return f"{count:02}" if style == "01" else str(count)
    if style in "aA":
        return chr(ord(style) + (count - 1) % 26) * ((count - 1) // 26 + 1)
    text = ""
    for letters, value in ROMAN.items():
        times, count = divmod(count, value)
        text += letters * times
    return text.upper() if style == "I" else text
