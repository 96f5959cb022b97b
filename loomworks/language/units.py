"""Units and currencies, each as a multiple of its dimension's base."""

from fractions import Fraction
from typing import NamedTuple

MONEY, COUNT, DURATION, TEMPERATURE = "money", "count", "duration", "temperature"

# For each unit: its size, its name, and its other spellings. A plural in -s needs no entry.
_TABLE = {
    MONEY: """1 USD $ US$ dollar; 1 EUR € euro; 1 GBP £ pound quid; 1/100 GBP p pence; 1 JPY ¥ yen; 1 INR ₹ rupee Rs;
        1 CHF franc; 1 CAD C$ CA$; 1 AUD A$ AU$; 1 NZD NZ$; 1 HKD HK$; 1 SGD S$; 1 BRL R$; 1 CNY RMB yuan 元; 1 KRW ₩;
        1 SEK; 1 NOK; 1 DKK; 1 PLN zł; 1 CZK Kč; 1 HUF; 1 MXN; 1 ZAR; 1 NGN ₦; 1 KES; 1 ILS ₪; 1 UAH ₴; 1 RUB ₽""",
    "share": "1 % percent per_cent pct",
    DURATION: """1/1000 ms millisecond; 1 second sec s; 60 minute min; 3600 hour hr h; 86400 day; 604800 week wk;
        1209600 fortnight; 2629800 month; 31557600 year yr; 315576000 decade""",
    "mass": """1/1000000 µg μg mcg microgram; 1/1000 mg milligram; 1 g gram gramme; 1000 kg kilo kilogram;
        1000000 tonne ton; 28.3495 oz ounce; 453.592 lb""",
    "length": """1/1000 mm millimetre millimeter; 1/100 cm centimetre centimeter; 1 m metre meter;
        1000 km kilometre kilometer; 0.0254 inch inches; 0.3048 ft foot feet; 0.9144 yard yd; 1609.344 mile""",
    "area": """1 m² m2 sqm sq_m square_metre square_meter; 0.092903 ft² sq_ft square_feet square_foot; 10000 ha hectare;
        4046.86 acre; 1000000 km²""",
    "volume": "1/1000 ml millilitre milliliter; 1/100 cl; 1 l L litre liter; 1000 m³ m3",
    "speed": "1 km/h kph; 1.609344 mph",
    "data": """1 byte; 1e3 kB KB; 1e6 MB megabyte; 1e9 GB gigabyte; 1e12 TB terabyte;
        1024 KiB; 1048576 MiB; 1073741824 GiB""",
    "power": "1 W watt; 1e3 kW kilowatt; 1e6 MW megawatt",
    "energy": "1 Wh; 1e3 kWh; 1e6 MWh",
    "voltage": "1 V volt; 1e3 kV",
    "loudness": "1 dB decibel",
    TEMPERATURE: """1 °C ºC ℃ °_C celsius degree_C degrees_C degrees_celsius; 1 ° degree;
        5/9 °F ºF ℉ °_F fahrenheit degree_F degrees_F degrees_fahrenheit""",
}


class Unit(NamedTuple):
    dimension: str
    name: str
    size: Fraction


UNITS = {
    spelling.replace("_", " "): Unit(dimension, spellings[0], Fraction(size))
    for dimension, units in _TABLE.items()
    for size, *spellings in map(str.split, units.split(";"))
    for spelling in spellings
}
_ANY_CASE = {spelling.lower(): unit for spelling, unit in UNITS.items() if len(spelling) > 1}


def unit_named(spelling: str) -> Unit | None:
    """Case counts only in a single letter: `5 g` is a weight and `5G` is not."""
    lower = spelling.lower()
    return UNITS.get(spelling) or _ANY_CASE.get(lower) or _ANY_CASE.get(lower.removesuffix("s"))
