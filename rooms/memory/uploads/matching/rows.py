"""Which rows are edits of earlier ones. Rows all look alike, so they pair by the columns that tell them apart."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rooms.memory.uploads.readers.blocks import Passage

SECTION = "\x00section"  # Not a cell, but two sheets may each have a row for the same customer.
DISTINCT = 0.95  # A few duplicates do not disqualify a key. They are left unpaired.
MOST_COLUMNS_TRIED = 12
Cells = dict[str, str]
Key = list[str]


def is_row(passage: Passage) -> bool:
    return bool(passage.layout.get("cells"))


def cells_of(passage: Passage) -> Cells:
    cells: Cells = {}
    for name_start, name_end, start, end in passage.layout["cells"]:
        name = passage.text[name_start:name_end]
        cells[f"{name} {len(cells)}" if name in cells else name] = passage.text[start:end]
    return cells


@dataclass
class Table:
    """One table in both files, with each row under its passage's index."""

    old: dict[int, Cells]
    new: dict[int, Cells]

    def pairs(self, same: dict[int, int]) -> Iterator[tuple[int, tuple[int, float]]]:
        paired, taken = set(same), set(same.values())
        rows = [*self.old.values(), *self.new.values()]
        columns = [name for name in dict.fromkeys(name for row in rows for name in row) if name != SECTION]
        wordy = Counter(name for row in rows for name, value in row.items() if _is_words(value))
        filled = Counter(name for row in rows for name in row)
        names = [name for name in columns if wordy[name] * 2 > filled[name]]
        for key in self._keys(columns, names):
            before = _by_key(self.old, key)
            for value, index in _by_key(self.new, key).items():
                twin = before.get(value)
                if twin is None or index in paired or twin in taken:
                    continue
                if _borne_out(self.old[twin], self.new[index], key, set(names)):
                    paired.add(index)
                    taken.add(twin)
                    yield index, (twin, _likeness(self.old[twin], self.new[index]))

    def _keys(self, columns: Key, names: Key) -> Iterator[Key]:
        """The leading columns that tell the rows apart, then the fewest of those that still do."""
        first = [] if self._counts_the_rows(columns[0]) and len(columns) > 1 else columns[:1]
        orders = [[*first, *names, SECTION, *columns]]
        if first and first[0] not in names:
            orders.append([*names, SECTION])  # A leading figure may be a price, and not a reference.
        for order in orders:
            order = list(dict.fromkeys(order))[:MOST_COLUMNS_TRIED]
            key = next((order[:end] for end in range(1, len(order) + 1) if self._tells_apart(order[:end])), None)
            if key is None:
                continue
            yield key
            for name in key[:-1]:
                if self._tells_apart(fewer := [other for other in key if other != name]):
                    key = fewer
            if key[-1] in names or key[-1] == columns[0]:  # Amounts that merely differ identify nothing.
                yield key

    def _tells_apart(self, key: Key) -> bool:
        return all(len(_by_key(rows, key)) >= DISTINCT * len(rows) for rows in (self.old, self.new))

    def _counts_the_rows(self, name: str) -> bool:
        """1, 2, 3 down the side is a position, which sorting gives to another row."""
        return all(row.get(name, "").rstrip(".") == str(at) for at, row in enumerate(self.new.values(), 1))


def edited_rows(old: Sequence[Passage], new: Sequence[Passage], same: dict[int, int]) -> dict[int, tuple[int, float]]:
    """For rows of `new` that are not in `same`, the row of `old` that each edits, and how alike they are."""
    if len(same) in (len(old), len(new)):
        return {}
    tables: dict[str, Table] = defaultdict(lambda: Table({}, {}))
    for index, cells in _rows(old):
        tables[next(iter(cells))].old[index] = cells
    for index, cells in _rows(new):
        if (known := next((name for name in cells if name in tables), None)) is not None:
            tables[known].new[index] = cells
    return dict(pair for table in tables.values() if table.new for pair in table.pairs(same))


def _rows(passages: Sequence[Passage]) -> Iterator[tuple[int, Cells]]:
    for index, passage in enumerate(passages):
        if is_row(passage):
            yield index, {**cells_of(passage), SECTION: "".join(passage.heading[-1:])}


def _by_key(rows: dict[int, Cells], key: Key) -> dict[tuple[str, ...], int]:
    """Only the rows that have their key to themselves."""
    values = {index: tuple(row.get(name, "") for name in key) for index, row in rows.items()}
    counts = Counter(values.values())
    return {value: index for index, value in values.items() if counts[value] == 1 and any(value)}


def _is_words(value: str) -> bool:
    """A name or a code, as against an amount or a day."""
    return value[:1].isalpha() or sum(map(str.isalpha, value)) > 3 * sum(map(str.isdigit, value))


def _borne_out(old: Cells, new: Cells, key: Key, names: set[str]) -> bool:
    """A key can coincide: one region's only customer leaves and another comes, or a new price is another's old one."""
    others = (old.keys() | new.keys()) - {*key, SECTION}
    agreeing = {name for name in others if old.get(name) == new.get(name)}
    if not (named := others & names):
        return True
    if not names.intersection(key):
        return len(agreeing & named) * 2 >= len(named)
    return bool(agreeing) or len(others) == 1 or len(key) > 1


def _likeness(old: Cells, new: Cells) -> float:
    """The column names are half of what a row says, and they are the same."""
    names = (old.keys() | new.keys()) - {SECTION}
    return 0.5 + 0.5 * sum(old.get(name) == new.get(name) for name in names) / len(names)
