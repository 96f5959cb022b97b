"""A timeline as SVG, for the PDF and the page: a dot for each moment, and a flag for as many decisions as fit."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from html import escape
from textwrap import shorten

from rooms.rendering.materializers.document import Milestone
from rooms.rendering.materializers.text import one_line

WIDTH, MARGIN, LANE, LANES = 680, 24, 31, 3
LETTER, LONGEST_LABEL = 5.6, 30  # A letter's usual width, and characters.
MOST_TICKS = 9
INK, MUTED, ACCENT, RULE = "#1c2127", "#5c6670", "#1f4e6b", "#a9b2ba"


def description(milestones: Sequence[Milestone]) -> str:
    return f"A timeline from {milestones[0].shown} to {milestones[-1].shown}. The table gives each event."


def svg_of(milestones: Sequence[Milestone]) -> str:
    """`milestones` are in order. One day alone makes no line, and gives nothing."""
    if not milestones or (first := milestones[0].day) == (last := milestones[-1].day):
        return ""

    def x_of(day: date) -> float:
        return round(MARGIN + (WIDTH - 2 * MARGIN) * ((day - first) / (last - first)), 1)

    flags = list(_flags([(x_of(each.day), each) for each in milestones]))
    axis = LANE * (1 + max(lane for *_, lane in flags)) + 14
    parts = [f'<path d="M{MARGIN - 12} {axis}H{WIDTH - MARGIN + 12}" stroke="{RULE}" stroke-width="1.5"/>']
    for day, label in _ticks(first, last):
        parts.append(f'<path d="M{x_of(day)} {axis}v9" stroke="{RULE}"/>')
        parts.append(_text(x_of(day), axis + 22, label, MUTED, "middle"))
    for x, milestone, anchor, lane in flags:
        top, side = axis - 12 - LANE * (lane + 1), x + (5 if anchor == "start" else -5)
        parts.append(f'<path d="M{x} {axis}V{top + 2}" stroke="{ACCENT}" stroke-width="0.7"/>')
        parts.append(_text(side, top + 11, _label(milestone), INK, anchor))
        parts.append(_text(side, top + 24, milestone.shown, MUTED, anchor))
    for is_decision, x in sorted({(each.is_decision, x_of(each.day)) for each in milestones}):
        look = f'r="4.5" fill="{ACCENT}" stroke="#fff"' if is_decision else f'r="3" fill="#fff" stroke="{MUTED}"'
        parts.append(f'<circle cx="{x}" cy="{axis}" {look}/>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {axis + 28}" role="img" '
        f'aria-label="{escape(description(milestones))}" font-family="Libertinus Serif, Georgia, serif" '
        f'font-size="11.5">{"".join(parts)}</svg>'
    )


def _flags(placed: list[tuple[float, Milestone]]) -> Iterator[tuple[float, Milestone, str, int]]:
    """The last decision and the two ends come first. No label meets another, or another's pole."""
    decisions = [pair for pair in reversed(placed) if pair[1].is_decision]
    ends = [] if len(decisions) > LANES * 2 else [placed[0], placed[-1]]
    taken: list[tuple[float, float, float, int]] = []
    for x, milestone in [*decisions[:1], *decisions[-1:], *ends, *decisions]:
        size = LETTER * max(len(_label(milestone)), len(milestone.shown)) + 12
        places = [(lane, anchor) for lane in range(LANES) for anchor in ("start", "end")]
        for lane, anchor in places:
            left, right = (x - 3, x + size) if anchor == "start" else (x - size, x + 3)
            meets = (
                x == pole
                or (level == lane and left < end and start < right)
                or (level > lane and left < pole < right)
                or (level < lane and start < x < end)
                for pole, start, end, level in taken
            )
            if left >= 0 and right <= WIDTH and not any(meets):
                taken.append((x, left, right, lane))
                yield x, milestone, anchor, lane
                break


def _label(milestone: Milestone) -> str:
    return shorten(one_line(milestone.label), LONGEST_LABEL, placeholder="…")


def _ticks(first: date, last: date) -> list[tuple[date, str]]:
    if (last - first).days < 70:
        days = (first + timedelta(days=at) for at in range(0, (last - first).days + 1, (last - first).days // 7 + 1))
        return [(day, f"{day.day} {day:%b}") for day in days]
    months = range(12 * first.year + first.month - (first.day == 1), 12 * last.year + last.month)
    step = next((each for each in (1, 3, 6) if len(months) <= each * MOST_TICKS), 12 * (len(months) // 108 + 1))
    starts = [date(month // 12, month % 12 + 1, 1) for month in months if month % step == 0]
    return [(day, f"{day:%b} {day.year}" if step < 12 else str(day.year)) for day in starts]


def _text(x: float, y: float, words: str, colour: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" fill="{colour}" text-anchor="{anchor}">{escape(words)}</text>'
