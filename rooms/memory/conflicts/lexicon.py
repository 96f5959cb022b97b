"""The English that the keyless judge knows. Words are compared by their stems."""

import threading
from functools import lru_cache

import Stemmer

_local = threading.local()  # A stemmer is not safe to share between threads.


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    if not hasattr(_local, "stemmer"):
        _local.stemmer = Stemmer.Stemmer("english")
    return str(_local.stemmer.stemWord(word))


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, text.split()))


def _numbered(text: str, first: int, step: int = 1) -> dict[str, int]:
    return {word: first + step * at for at, group in enumerate(text.split()) for word in group.split("/")}


MONTHS = _numbered(
    "january/jan february/feb march/mar april/apr may june/jun july/jul august/aug september/sep/sept "
    "october/oct november/nov december/dec",
    1,
)
WEEKDAYS = _numbered("monday tuesday wednesday thursday friday saturday sunday", 1)
NUMBERS = (
    _numbered("zero one/once two/twice three four five six seven eight nine ten eleven twelve/dozen thirteen", 0)
    | _numbered("fourteen fifteen sixteen seventeen eighteen nineteen", 14)
    | _numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10)
)
ORDINALS = _numbered("ground first second third fourth fifth sixth seventh eighth ninth tenth", 0)
MULTIPLIERS = {"hundred": 100, "k": 1_000, "thousand": 1_000, "million": 1_000_000, "billion": 1_000_000_000}

# A unit's dimension and its size in that dimension, so that "2 weeks" agrees with "14 days".
_SIZES: dict[str, dict[str, float]] = {
    "duration": {
        "ms millisecond": 0.001,
        "s sec second": 1,
        "min minute": 60,
        "h hr hour": 3_600,
        "day night": 86_400,
        "week": 604_800,
        "month": 2_628_000,
        "year": 31_536_000,
    },
    "bytes": {"kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12},
    "length": {"mm": 0.001, "cm": 0.01, "m metre meter": 1, "km kilometre kilometer": 1_000, "mile": 1_609},
    "mass": {"mg": 0.001, "g gram": 1, "kg kilo kilogram": 1_000, "tonne ton": 1e6},
    "volume": {"ml": 0.001, "l litre liter": 1},
    "share": {"% percent": 1},
    "temperature": {"° degree": 1},
    "money": {"€ $ £ ¥ eur usd gbp chf euro dollar pound franc": 1},
}
UNITS = {
    word: (dimension, size)
    for dimension, sizes in _SIZES.items()
    for names, size in sizes.items()
    for word in names.split()
}

# Closed sets whose members exclude one another.
CHOICES = {
    word: kind
    for kind, names in {
        "colour": "red orange yellow green blue purple pink black white grey brown navy teal",
        "season": "spring summer autumn winter",
        "frequency": "hourly daily nightly weekly fortnightly monthly quarterly yearly annually",
        "direction": "north south east west",
        "part of the day": "morning afternoon evening",
    }.items()
    for word in names.split()
}

NEGATIONS = _words("not no never cannot neither nor none nobody nothing without non")

# Each line is one question: the words that answer yes, then the words that answer no.
_OPPOSITES = """
    allow permit may can welcome | forbid forbidden prohibit ban disallow barred
    approve accept agreed granted passed | reject decline refuse denied failed
    require mandatory compulsory must need obligatory | optional voluntary
    enable | disable
    include cover | exclude
    open | closed shut
    public | private confidential
    available | unavailable
    confirmed ahead | cancel cancelled
    increase rose rise risen grew raised | decrease fell fallen reduce lowered
    support | unsupported dropped
    safe | unsafe
    valid | invalid expired
    active | inactive
    complete finished | incomplete unfinished
    paid | unpaid
    signed | unsigned
    encrypted | unencrypted
    compatible | incompatible
    possible | impossible
    refundable | nonrefundable
    locked | unlocked
    indoors | outdoors
    won | lost
    like love enjoy | dislike hate
"""
POLES = {
    stem(word): (stem(line.split()[0]), side == 1)
    for line in _OPPOSITES.strip().splitlines()
    for side, names in enumerate(line.split("|"))
    for word in names.split()
}

_SYNONYMS = """
    start begin began commence kickoff
    end finish
    due deadline
    cost price priced fee charge
    maximum max limit cap capped ceiling
    minimum min least
    lead led head headed
    manage manager
    own owner ownership responsible
    keep kept retain retention
    supply supplier vendor provider provide
    meet meeting met
    deliver delivery arrive
    staff employee
    guest attendee participant
    seat capacity
    buy bought purchase
    write wrote written
    build built
    send sent
    pay payment payable
    launch release
"""
SYNONYMS = {stem(word): stem(line.split()[0]) for line in _SYNONYMS.strip().splitlines() for word in line.split()}

FUNCTION_WORDS = _words(
    """a an the this that these those our their his her its my your we they he she it i you us them me there here
    is are was were be been being am has have had do does did will would shall should could might
    of in on at to for from by with as into per up out off over about around within through via than then
    and or but so if when which who whose what all any each every some now still also only just currently
    actually again already yet longer more anymore instead please o'clock"""
)
# Verbs and nouns that carry a value without saying what it is the value of.
LIGHT_WORDS = _stems(
    """set scheduled planned moved changed pushed postponed rescheduled delayed brought forward take takes took place
    held hold happen occur go goes going went get got become became run runs ran located based situated use used
    expected date time number total amount new updated update correction decided chose chosen selected switched
    come make made roughly approximately exactly last lasts people turned fixed period day length size amount
    revised extended shortened cut bumped slipped booked back down gone work taken given"""
)
# After one of these, a number names a thing ("phase 2") and does not measure it.
LABELS = _stems(
    """phase stage step sprint milestone room building floor level option plan tier version release invoice order
    ticket issue item lot batch site unit line gate table figure section chapter clause article week day team group
    zone track hall bay block plot bed server node pump tank route flight platform port"""
)
# Roles that one holder has at a time, so that another name is a change.
SOLE_ROLES = _stems(
    """lead own manage chair head charge direct run host supply maintain approve sign handle assigned report
    cater audit insure sponsor contact"""
)
# Relations that hold for many at once, so that another value is an addition.
MANY_VALUED = _stems(
    """like attend visit speak spoke know knew met join support include offer sell sold accept available
    integrate travel went tried read watch play interview invite mention also too another work ship export"""
)
