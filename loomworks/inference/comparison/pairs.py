"""One sentence of a statement beside one sentence of the evidence, and what they share and do not."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import combinations, pairwise

from loomworks.inference.comparison.clauses import Clause, clause, clauses_of
from loomworks.inference.comparison.particulars import Particular
from loomworks.inference.comparison.verdicts import Excerpt, Span
from loomworks.language.identifiers import mentions
from loomworks.language.words import stop_terms, terms

PASSAGE_CHARACTERS = 700
MOST_NAMES_SWAPPED = 6
_OPPOSITE_LINKS = {"to": "from", "from": "to", "befor": "after", "after": "befor"}


@dataclass(frozen=True)
class Pair:
    ours: Clause
    theirs: Clause
    statement: Excerpt
    evidence: Excerpt
    reach: int = PASSAGE_CHARACTERS

    @cached_property
    def passage(self) -> Clause:
        """Their sentence with its neighbours, which may say what "it" is."""
        every = clauses_of(self.evidence.text)
        first = last = every.index(self.theirs)
        while first and self.theirs.span[1] - every[first - 1].span[0] <= self.reach * 2 // 3:
            first -= 1
        while last + 1 < len(every) and every[last + 1].span[1] - every[first].span[0] <= self.reach:
            last += 1
        if first == last:
            return self.theirs
        return Clause(
            " ".join(each.text for each in every[first : last + 1]), (every[first].span[0], every[last].span[1])
        )

    @property
    def setting(self) -> Clause:
        return setting_of(self.evidence)

    @cached_property
    def shared(self) -> frozenset[str]:
        return self.theirs.terms.intersection(self.ours.topic)

    @cached_property
    def only_ours(self) -> list[str]:
        return [term for term in dict.fromkeys(self.ours.topic) if term not in self.theirs.terms]

    @cached_property
    def only_theirs(self) -> list[str]:
        return [term for term in dict.fromkeys(self.theirs.topic) if term not in self.ours.terms]

    @property
    def denies(self) -> bool:
        return (self.ours.denial is None) != (self.theirs.denial is None)

    @cached_property
    def clashes(self) -> list[tuple[Particular, list[Particular]]]:
        """Each figure of ours that the passage does not allow, with those of theirs that could stand in its place."""
        spare = [each for each in self.theirs.figures if not any(map(each.agrees_with, self.ours.figures))]
        found = [
            (figure, list(filter(figure.rivals, spare)))
            for figure in self.ours.figures
            if not any(map(figure.agrees_with, self.passage.figures))
        ]
        return [(figure, rivals) for figure, rivals in found if rivals]

    @cached_property
    def strangers(self) -> list[Particular]:
        """Our names that the evidence does not have."""
        return [name for name in self.ours.names if not knows_name(name, self.passage, self.setting)]

    @cached_property
    def their_strangers(self) -> list[Particular]:
        return [name for name in self.theirs.names if name.value.isdisjoint(self.ours.terms) or name in self._namesakes]

    @cached_property
    def is_vouched_for(self) -> bool:
        """Whether every particular of ours is in the evidence. Without that there is no support."""
        if not all(knows_figure(figure, self.passage, self.setting) for figure in self.ours.figures):
            return False
        # The day of a meeting dates what happened at it, and not "The fair is on…".
        day = clause(self.evidence.said_on)
        undated = [each for each in self.ours.figures if each.kind == "date" and not knows_figure(each, self.passage)]
        if (
            not self.ours.is_report
            and self.ours.terms & {"is", "are", "will"}
            and any(knows_figure(each, day) for each in undated)
        ):
            return False
        # A capital at the start proves no name, so it counts only where a name of theirs could be in its place.
        doubtful = not any(name.start == 0 for name in self.their_strangers)
        return all(doubtful and name.start == 0 and " " not in name.written for name in self.strangers)

    @cached_property
    def unswapped(self) -> str | None:
        """Our sentence with two names or amounts exchanged, if it then follows their wording more closely."""
        named = [name for name in self.ours.names if not name.value.isdisjoint(self.theirs.terms)]
        amounts = [figure for figure in self.ours.figures if figure.kind in ("amount", "date", "time")]
        theirs = _neighbours(self.passage.text)
        matched = theirs & _neighbours(self.ours.text)
        for one, other in (
            *combinations(named[:MOST_NAMES_SWAPPED], 2),
            *combinations(amounts[:MOST_NAMES_SWAPPED], 2),
        ):
            if (
                one.rivals(other)
                and not self._turns_voice
                and terms(self.ours.text[one.end : other.start]) not in ([], ["and"], ["or"])
            ):
                swapped = self.ours.replacing((one, other.written), (other, one.written))
                closer = theirs & _neighbours(swapped)
                if closer > matched and len(closer) >= len(matched) + 2:
                    return swapped
        return None

    @cached_property
    def misplaced(self) -> tuple[Particular, Particular] | None:
        """A figure or name of ours that they give to something else, and the one that they give to ours.

        As in "Guests pay £5", beside "Members pay £5 and guests pay £9". The model does not see this.
        """
        theirs = [*self.passage.figures, *self.passage.names]
        ours = [*self.ours.figures, *self.ours.names]
        spare = [each for each in theirs if not any(_is_same(mine, each) for mine in ours)]
        for mine in (each for each in ours if each.kind != "name" or each.start == 0):
            if mine.kind == "amount" and (rival := self._figure_of_our_day(mine)):
                return mine, rival
            about = self.ours.terms_beside(mine).intersection(self.ours.topic)
            parts = [self.passage.terms_beside(each) - stop_terms() for each in theirs if _is_same(mine, each)]
            if not parts or not all(parts):  # One of a list, as in "Ana and Ben came", shares the list's verb.
                continue
            if mine.kind == "name" and (mine.value | {*_next_word(mine, self.ours)}) <= self._whole_names(mine):
                continue
            fit = max(len(about & part) for part in parts)
            for rival in filter(mine.rivals, spare):
                beside = self.passage.terms_beside(rival)
                does_the_same = mine.kind != "name" or _next_word(mine, self.ours) == _next_word(rival, self.passage)
                if len(about & beside) > fit and does_the_same:
                    return mine, rival
        return None

    @property
    def points_elsewhere(self) -> bool:
        """As "to Oslo" does beside "from Oslo"."""
        ours, theirs = set(pairwise(self.ours.frame)), set(pairwise(self.passage.frame))
        return any((_OPPOSITE_LINKS.get(link), word) in theirs - ours for link, word in ours - theirs if word[0] != "<")

    @cached_property
    def hypothesis(self) -> str:
        return self.in_their_figures()

    def in_their_figures(self, *repairs: tuple[Particular, str]) -> str:
        """The model cannot tell that twelve months is a year, so an equal figure is written as they write it."""
        repaired = {particular for particular, _ in repairs}
        equal = [
            (figure, same.written)
            for figure in self.ours.figures
            if figure.kind in ("amount", "time", "date") and figure not in repaired
            if (same := next((each for each in self.passage.figures if figure.reads_as(each)), None))
        ]
        return self.ours.replacing(*equal, *repairs)

    def premises(self) -> list[tuple[str, Span]]:
        """Their sentence, then its passage. Each comes after whatever of its day and heading our sentence leans on."""
        lead = [
            figure.written
            for figure in self.ours.figures
            if not knows_figure(figure, self.passage) and knows_figure(figure, self.setting, self.passage)
        ]
        wanted = set(self.ours.topic) - self.passage.terms
        lead += [heading for heading in self.evidence.heading if wanted.intersection(terms(heading))][-2:]
        opening = f"{', '.join(lead)}: " if lead else ""
        return [(opening + each.text, each.span) for each in dict.fromkeys([self.theirs, self.passage])]

    def _figure_of_our_day(self, mine: Particular) -> Particular | None:
        """Their amount for the day that we name, if they give ours for other days only: "May: £58; April: £44"."""
        days = [each for each in self.ours.figures_beside(mine) if each.kind == "date"]
        if len(days) != 1:
            return None
        dated = [
            (each, [day for day in self.passage.figures_beside(each) if day.kind == "date"])
            for each in filter(mine.rivals, self.passage.figures)
        ]
        same = [theirs for each, theirs in dated if _is_same(mine, each)]
        if not same or not all(same) or any(days[0].agrees_with(day) for theirs in same for day in theirs):
            return None
        return next((each for each, theirs in dated if any(map(days[0].agrees_with, theirs))), None)

    def _whole_names(self, name: Particular) -> set[str]:
        """The terms of their names that hold ours, with the word after each."""
        same = [each for each in self.passage.names if _is_same(name, each)]
        return {term for each in same for term in (*each.value, *_next_word(each, self.passage))}

    @property
    def _turns_voice(self) -> bool:
        """As "Ana hired Ben" does to "Ben was hired by Ana"."""
        return ("by" in self.ours.terms) != ("by" in self.theirs.terms)

    @cached_property
    def _namesakes(self) -> list[Particular]:
        return [name for name in self.theirs.names if any(_is_namesake(name, ours) for ours in self.strangers)]


@lru_cache(maxsize=1_024)
def setting_of(excerpt: Excerpt) -> Clause:
    """What stands around a text: its day, its file's name and its headings."""
    return clause("; ".join([excerpt.said_on, excerpt.source, *excerpt.heading]))


def knows_figure(figure: Particular, *texts: Clause) -> bool:
    if figure.kind == "identifier" and any(mentions(text.text, figure.value) for text in texts):
        return True
    others = [other for text in texts for other in text.figures]
    if figure.kind == "date" and (said := figure.value.named) and said.exact:
        # Minutes of 2024 write "6 August" for 6 August 2024.
        dates = [date for other in others if other.kind == "date" for date in other.value.readings]
        if replace(said, year=0) in dates and any(date.year == said.year for date in dates):
            return True
    return any(figure.follows_from(other) for other in others)


def knows_name(name: Particular, *texts: Clause) -> bool:
    """In full, in part ("Cruz") or by its initials, but not as a namesake: Hall B is not Hall A."""
    others = [other for text in texts for other in text.names]
    if any(name.value <= other.value or other.value <= name.value or _are_initials(name, other) for other in others):
        return True
    if any(_is_namesake(name, other) for other in others):
        return False
    return not name.value.isdisjoint(term for text in texts for term in text.terms)


def _next_word(particular: Particular, text: Clause) -> list[str]:
    return terms(text.text[particular.end :][:40])[:1]


def _is_same(ours: Particular, theirs: Particular) -> bool:
    if ours.kind == theirs.kind == "name":
        return not ours.value.isdisjoint(theirs.value)
    return ours.follows_from(theirs)


def _is_namesake(one: Particular, other: Particular) -> bool:
    ours, theirs = one.written.split(), other.written.split()
    return len(ours) == len(theirs) > 1 and sum(a != b for a, b in zip(ours, theirs, strict=True)) == 1


def _are_initials(one: Particular, other: Particular) -> bool:
    short, long = sorted((one.written, other.written), key=len)
    return len(short) > 1 and short == "".join(word[0] for word in long.split())


def _neighbours(text: str) -> set[tuple[str, str]]:
    return set(pairwise(["", *terms(text)]))
