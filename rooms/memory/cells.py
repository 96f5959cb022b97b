"""The cells of a table row that is kept as a note: "Item: Tent; Cost: 40"."""

from itertools import pairwise

# Where a cell's name starts and ends, and then its value.
Cell = list[int]
JOINT = "; "


def cells_after_edit(old: str, cells: list[Cell], new: str) -> list[Cell]:
    """Where the old cells are in the corrected words. None, if these no longer read as that row."""
    if not cells or not new.startswith(caption := old[: cells[0][0]]):
        return []
    found: list[Cell] = []
    for start, name_end, value_start, _ in cells:
        label = old[start:value_start]
        if not found:
            at = len(caption) if new.startswith(label, len(caption)) else -1
        elif (at := new.find(JOINT + label, found[-1][2])) >= 0:
            at += len(JOINT)
        if at >= 0:
            found.append([at, at + name_end - start, at + len(label), len(new)])
    for cell, following in pairwise(found):
        cell[3] = following[0] - len(JOINT)
    return found if 2 * len(found) > len(cells) else []
