"""The keyless judge: does a new note repeat a saved one, or seem to contradict it?

Two sentences contradict when they are about the same thing and differ in one respect: a number, a date, a name, or
yes against no. When they differ in two, they are usually about two things ("Room A seats 20", "Room B seats 40").
"""

import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from rooms.memory.conflicts import lexicon
from rooms.memory.conflicts.reading import Claim, Value, read_claims

Difference = Literal["number", "date", "name", "polarity", "detail"]

_DATE_KINDS = frozenset({"year", "month", "day", "weekday", "time", "quarter", "season", "part of the day"})
_NAME_KINDS = frozenset({"name", "address"})
_DETAIL_KINDS = frozenset({"colour", "direction", "frequency", "code"})
_MODALS = frozenset(map(lexicon.stem, ("allow", "require")))
_OPPOSITE_LINKS = {"to": "from", "from": "to", "before": "after", "after": "before"}
_ROW = re.compile(r"[^:;\n]{1,60}: [^;\n]*(; [^:;\n]{1,60}: [^;\n]*)+")


@dataclass(frozen=True)
class Verdict:
    kind: Literal["duplicate", "contradiction"]
    difference: Difference | None = None


DUPLICATE = Verdict("duplicate")


def judge(*, new: str, saved: str) -> Verdict | None:
    if _plain(new) == _plain(saved):
        return DUPLICATE
    if _ROW.fullmatch(new) and _ROW.fullmatch(saved):
        return _judge_rows(new, saved)
    ours, theirs = read_claims(new), read_claims(saved)
    unsaid = [claim for claim in ours if not any(_repeats(claim, other) for other in theirs)]
    if ours and not unsaid:
        return DUPLICATE if len(ours) == len(theirs) or all(len(claim.topic) > 1 for claim in ours) else None
    unanswered = [other for other in theirs if not any(_repeats(claim, other) for claim in ours)]
    for claim in unsaid:
        for other in unanswered:
            if difference := _contradiction(claim, other):
                return Verdict("contradiction", difference)
    return None


def _plain(text: str) -> list[str]:
    return re.findall(r"-?\d+(?:[.,]\d+)*|\w+|[€$£¥%<>+]", unicodedata.normalize("NFKC", text).casefold())


def _judge_rows(new: str, saved: str) -> Verdict | None:
    """Two table rows are about one thing when their first cells agree."""
    ours, theirs = ([cell.partition(": ")[::2] for cell in row.split("; ")] for row in (new, saved))
    values = dict(theirs)
    changed = [value for name, value in ours if name in values and _plain(values[name]) != _plain(value)]
    if ours[0] != theirs[0] or len(changed) != 1:
        return None
    return Verdict("contradiction", "number" if re.search(r"\d", changed[0]) else "detail")


def _keys(claim: Claim, kind: str) -> set[str | float]:
    return {value.key for value in claim.values.get(kind, [])}


def _mentions(claim: Claim) -> set[str]:
    """Capitals are weak evidence (a sentence starts with one), so a name also matches a plain word."""
    return {*claim.topic, *(lexicon.stem(str(name)) for name in _keys(claim, "name"))}


def _repeats(ours: Claim, theirs: Claim) -> bool:
    if ours.negated != theirs.negated or not ours.topic or _mentions(ours) != _mentions(theirs):
        return False
    for kind in (ours.values.keys() | theirs.values.keys()) - {"name"}:
        if [v.key for v in ours.values.get(kind, [])] != [v.key for v in theirs.values.get(kind, [])]:
            return False
    # "Ana reports to Ben" has the same words as "Ben reports to Ana", and "from Oslo" nearly those of "to Oslo".
    names = _keys(ours, "name") | _keys(theirs, "name")
    order = [[word for word in claim.words if word in names] for claim in (ours, theirs)]
    return order[0] == order[1] and not _points_elsewhere(ours, theirs)


def _points_elsewhere(ours: Claim, theirs: Claim) -> bool:
    pairs = [set(pairwise(claim.words)) for claim in (ours, theirs)]
    return any((_OPPOSITE_LINKS.get(link), word) in pairs[1] - pairs[0] for link, word in pairs[0])


def _unmatched(claim: Claim, other: Claim, kind: str) -> list[Value]:
    values = [value for value in claim.values.get(kind, []) if value.key not in _keys(other, kind)]
    return [value for value in values if kind != "name" or value.key not in other.words]


def _difference(kind: str) -> Difference:
    families: dict[Difference, frozenset[str]] = {"date": _DATE_KINDS, "name": _NAME_KINDS, "detail": _DETAIL_KINDS}
    return next((name for name, kinds in families.items() if kind in kinds), "number")


def _contradiction(ours: Claim, theirs: Claim) -> Difference | None:
    shared = _mentions(ours) & _mentions(theirs)
    if not shared - _MODALS or _points_elsewhere(ours, theirs):
        return None
    clashes = {
        kind: left + right
        for kind in ours.values.keys() & theirs.values.keys()
        if (left := _unmatched(ours, theirs, kind)) and (right := _unmatched(theirs, ours, kind))
    }
    extras = [[word for word in claim.topic if word not in shared and word not in _MODALS] for claim in (ours, theirs)]
    if ours.negated != theirs.negated:
        return "polarity" if not clashes and _denies(ours, theirs, shared, extras) else None
    if ours.negated and not _MODALS & shared:
        return None  # "Not in March" and "not in June" can both hold.
    if not clashes.keys() - {"name"} and _changes_holder(ours, theirs, shared, extras):
        return "name"
    differences = {_difference(kind) for kind in clashes}
    if len(differences) != 1 or any(value.identifies for values in clashes.values() for value in values):
        return None
    difference = differences.pop()
    if difference == "number" and len(clashes) > 1:
        return None
    if difference != "number" and _many_valued(ours, theirs):
        return None
    if difference != "name" and _scope_differs(ours, theirs):
        return None
    return difference if _same_subject(ours, theirs, shared, extras, strict=difference == "name") else None


def _many_valued(*claims: Claim) -> bool:
    """One sentence adds to the other: "Ana speaks French", "there is a train at 9", "closed on 1 May"."""
    for claim in claims:
        verbs = [word for before, word in pairwise(claim.words) if before not in ("the", "our")]
        indefinite = claim.words[0] in ("a", "an") or claim.words[:3] in (["there", "is", "a"], ["there", "is", "an"])
        if indefinite or "closed" in verbs or lexicon.MANY_VALUED.intersection(map(lexicon.stem, verbs)):
            return True
    return False


def _scope_differs(ours: Claim, theirs: Claim) -> bool:
    """Only one of the two is limited to a named thing: "the Berlin office", "on Saturdays"."""
    return any(
        value.identifies
        or (kind == "weekday" and not {"day", "month"} & claim.values.keys() and "time" in other.values)
        for claim, other in ((ours, theirs), (theirs, ours))
        for kind in claim.values
        for value in _unmatched(claim, other, kind)
    )


def _narrows(claim: Claim, extra: list[str], shared: set[str]) -> bool:
    """An extra word changes what the subject is: "the travel budget", "the launch party"."""
    subject = claim.topic[: claim.verb_at] if claim.verb_at else claim.topic[:1]
    if any(word in extra and word != "project" for word in subject) and shared.intersection(claim.topic[:3]):
        return True
    ending = [lexicon.stem(word) for word in claim.words[-3:]]
    return ending[-1] in extra and bool({"for", "with", "without", "if", "when", "dure"}.intersection(ending))


def _contrasts(ours: Claim, theirs: Claim, extras: list[list[str]]) -> bool:
    """Each has its own word in the same place, as in "edit pages" and "delete pages"; a rewording seldom has."""
    places = []
    for claim, extra in zip((ours, theirs), extras, strict=True):
        marked = ["^", *("*" if word in extra else word for word in claim.topic), "$"]
        places.append({pair for pair in pairwise(marked) if pair.count("*") == 1})
    return bool(places[0] & places[1])


def _same_subject(ours: Claim, theirs: Claim, shared: set[str], extras: list[list[str]], *, strict: bool) -> bool:
    if not any(extras):
        return True
    if _narrows(ours, extras[0], shared) or _narrows(theirs, extras[1], shared):
        return False
    if all(extras) and (strict or len(shared) < 2 or _contrasts(ours, theirs, extras)):
        return False
    return len(extras[0] + extras[1]) <= len(shared) + (0 if strict else 1)


def _denies(ours: Claim, theirs: Claim, shared: set[str], extras: list[list[str]]) -> bool:
    modals = [_MODALS.intersection(claim.topic) for claim in (ours, theirs)]
    denied, affirmed = (0, 1) if ours.negated else (1, 0)
    if modals[denied] == {lexicon.stem("require")} and modals[affirmed] == {lexicon.stem("allow")}:
        return False  # What is optional is allowed.
    pair = (ours, theirs)
    if any(_unmatched(pair[denied], pair[affirmed], kind) for kind in pair[denied].values):
        return False  # A narrower denial is an exception: "open daily", "closed on 1 May".
    if extras[denied] and (extras[affirmed] or len(shared) < 3):
        return False
    return _same_subject(ours, theirs, shared, extras, strict=False)


def _changes_holder(ours: Claim, theirs: Claim, shared: set[str], extras: list[list[str]]) -> bool:
    """Another person has a role that only one can have: "Ana leads design", "Design is led by Ben"."""
    holders = []
    for claim, other, extra in ((ours, theirs, extras[0]), (theirs, ours, extras[1])):
        opener = lexicon.stem(claim.words[0])
        if [word for word in extra if word != opener] or (extra and claim.words[0].endswith(("ing", "ers", "ors"))):
            return False
        names = _unmatched(claim, other, "name")
        if extra and not any(name.identifies for name in names) and names:
            return False  # Both the subject and a name differ.
        holders.append(bool(extra) or any(name.identifies for name in names))
        if not extra and not names:
            return False
    if not any(holders) or "also" in ours.words + theirs.words:
        return False
    for claim in (ours, theirs):
        opening = " ".join(claim.words[1:5])
        if re.search(r"\b(is|as|be) (now )?(the|our)\b", opening):
            return True
    verbs = {lexicon.stem(word) for claim in (ours, theirs) for word in claim.words[1:4]}
    roles = lexicon.SOLE_ROLES & (verbs | {lexicon.SYNONYMS.get(verb, verb) for verb in verbs})
    return bool(roles) and not {"a", "an", "to"} & {*ours.words[1:4], *theirs.words[1:4]}
