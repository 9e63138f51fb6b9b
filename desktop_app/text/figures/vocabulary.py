"""The words and signs around figures. All are lower case, and English is the most complete."""

import re
from collections.abc import Iterable
from typing import TypeVar

from desktop_app.text.figures.figure import Hedge

_Meaning = TypeVar("_Meaning")


def _by_spelling(meanings: dict[_Meaning, str]) -> dict[str, _Meaning]:
    return {word: meaning for meaning, words in meanings.items() for word in words.split("|")}


def _counted_from(first: int, words: str, step: int = 1) -> dict[str, int]:
    return _by_spelling({first + index * step: word for index, word in enumerate(words.split())})


def any_of(words: Iterable[str]) -> str:
    """Return a pattern for the longest of `words`, grouped by first letter so that a miss is quick."""
    endings: dict[str, list[str]] = {}
    for word in sorted(words, key=len, reverse=True):
        endings.setdefault(re.escape(word[0]), []).append(re.escape(word[1:]))
    return "(?:" + "|".join(f"{first}(?:{'|'.join(rest)})" for first, rest in endings.items()) + ")"


SCALES = _by_spelling(
    {
        1e2: "hundred",
        1e3: "thousand|thousands|k|tsd|tausend|mille|тыс|千|kb/d|kbpd",
        1e4: "万|萬",
        1e5: "lakh|lakhs",
        1e6: "million|millions|mn|mln|mio|mil|millionen|millones|millón|milioni|milhões|miljoen|млн|百万|"
        "milionů|milionów|miliony|miljoner|millioner|mb/d|mmb/d|mbpd|mbd",
        1e7: "crore|crores|cr|千万",
        1e8: "亿|億",
        1e9: "billion|billions|bn|bln|mrd|mld|milliard|milliards|milliarde|milliarden|miliardi|miljard|"
        "miliard|miliardy|miliardów|miljarder|milliarder|mil millones|bilhões|млрд|十亿|十億",
        1e10: "百亿|百億",
        1e11: "千亿|千億",
        1e12: "trillion|trillions|tn|trn|billionen|billones|трлн|万亿|兆|lakh crore",
    }
)
# These are metres, bytes and tonnes too, unless money is meant.
MONEY_SCALES = {"m": 1e6, "mm": 1e6, "b": 1e9, "t": 1e12}
# One unit agrees with another that it begins: `$` may be `$hk`, and `$us` is not.
CURRENCIES = _by_spelling(
    {
        "$": "$|dollar|dollars|dólares",
        "$us": "us$|us $|u.s.$|usd|musd|us dollars|u.s. dollars|us-dollar|美元",
        "$au": "a$|au$|aud|australian dollars",
        "$ca": "c$|ca$|cad|canadian dollars",
        "$hk": "hk$|hk $|hkd|hong kong dollars|港元",
        "$nz": "nz$|nzd",
        "$sg": "s$|sgd|singapore dollars",
        "$tw": "nt$|twd",
        "€": "€|eur|euro|euros|meur|teur|keur|欧元",
        "£": "£|gbp|pounds sterling|pfund|libras|liber|funtów",
        "¥": "¥|￥",
        "¥jp": "jpy|yen|円|日元",
        "¥cn": "cny|rmb|yuan|renminbi|元",
        "₹": "₹|inr|rs|rs.|rupees",
        "₩": "₩|krw",
        "₽": "₽|roubles|rubles|руб",
        "₺": "₺|lira",
        "brl": "r$|brl|reais",
        "chf": "chf|francs|swiss francs|franken",
        "pln": "pln|zł|zloty|zlotys",
        "zar": "zar",
        "peso": "mxn|mx$|pesos",
        "kr": "kr|kronor|kroner|crowns",
        "kr-se": "sek|msek|tsek",
        "kr-no": "nok|mnok|tnok",
        "kr-dk": "dkk|mdkk|tdkk",
    }
)
SCALED_CURRENCIES = _by_spelling({1e3: "teur|keur|tsek|tnok|tdkk", 1e6: "meur|musd|msek|mnok|mdkk"})
CENTS = {"cent", "cents", "¢", "pence"}
# People take basis points for either of the other two.
PERCENTS = _by_spelling(
    {
        ("%", 1.0): "%|％|percent|per cent|per-cent|pct|pc|wt%|prozent|procent|proc.|pour cent|por ciento",
        ("points", 1.0): "percentage point|percentage points|percentage-point|percent points|% points|"
        "%-points|pp|ppt|prozentpunkte|个百分点",
        ("", 0.01): "basis point|basis points|basis-point|bp|bps|个基点",
    }
)
PEOPLE = {"people", "staff", "men", "women", "children", "employees", "workers", "persons", "colleagues"}
VULGAR_FRACTIONS = {"¼": 0.25, "½": 0.5, "¾": 0.75, "⅛": 0.125, "⅜": 0.375, "⅝": 0.625, "⅞": 0.875}
MEASURES = _by_spelling(
    {
        ("length", 0.001): "mm|millimetres|millimeters",
        ("length", 0.01): "cm|centimetres|centimeters",
        ("length", 0.0254): "inch|inches",
        ("length", 0.3048): "ft|foot|feet",
        ("length", 1.0): "m|metre|metres|meter|meters",
        ("length", 1000.0): "km|kilometre|kilometres|kilometer|kilometers",
        ("length", 1609.344): "mi|mile|miles",
        ("area", 0.092903): "sq ft|sqft|square feet|square foot|square-foot",
        ("area", 1.0): "m2|m²|sq m|sqm|square metres|square meters",
        ("area", 4046.856): "acre|acres",
        ("area", 1e4): "ha|hectare|hectares",
        ("area", 1e6): "km2|km²|sq km|square kilometres|square kilometers",
        ("area", 2589988.0): "sq mi|square miles",
        ("speed", 1.0): "km/h|kph|kilometres per hour|kilometers per hour",
        ("speed", 1.609344): "mph|miles per hour",
        ("mass", 1e-6): "mg|milligrams",
        ("mass", 0.001): "g|gram|grams",
        ("mass", 0.0283495): "oz|ounce|ounces",
        ("mass", 0.453592): "lb|lbs",
        ("mass", 1.0): "kg|kilogram|kilograms",
        ("mass", 1000.0): "t|ton|tons|tonne|tonnes",
        ("mass", 1e6): "kt",
        ("mass", 1e9): "mt",
        ("mass", 1e12): "gt|gigatonnes|gigatons",
        ("°c", 1.0): "°c|° c|℃|degrees celsius|degrees c",
        ("°f", 1.0): "°f|° f|℉|degrees fahrenheit|degrees f",
        ("volume", 1e-6): "ml|millilitres|milliliters",
        ("volume", 0.001): "litre|litres|liter|liters",
        ("volume", 0.00378541): "gallon|gallons",
        ("volume", 0.0283168): "cubic feet",
        ("volume", 1.0): "m3|m³|cubic metres|cubic meters",
        ("volume", 1e9): "bcm",
        ("power", 1e3): "kw|kilowatt|kilowatts",
        ("power", 1e6): "mw|megawatt|megawatts",
        ("power", 1e9): "gw|gigawatt|gigawatts",
        ("energy", 1e3): "kwh",
        ("energy", 1e6): "mwh",
        ("energy", 1e9): "gwh",
        ("energy", 1e12): "twh",
        ("data", 1e3): "kb|kilobytes",
        ("data", 1e6): "mb|megabytes",
        ("data", 1e9): "gb|gigabytes",
        ("data", 1e12): "tb|terabytes",
        ("data rate", 1e6): "mbps|mbit/s",
        ("data rate", 1e9): "gbps|gbit/s",
        ("hours", 1 / 3_600_000): "milliseconds",
        ("hours", 1 / 3600): "seconds",
        ("hours", 1 / 60): "min|mins|minute|minutes",
        ("hours", 1.0): "h|hr|hrs|hour|hours",
        ("hours", 24.0): "day|days",
        ("hours", 168.0): "week|weeks",
        ("years", 1 / 12): "month|months",
        ("years", 1.0): "yr|yrs|year|years",
        ("years", 10.0): "decade|decades",
    }
)
HEDGES = _by_spelling(
    {
        Hedge.ABOUT: "about|around|approximately|approx.|roughly|some|estimated|circa|close to|~|≈",
        Hedge.OVER: "over|more than|at least|above|exceeding|exceeded|exceeds|upwards of|in excess of|>",
        Hedge.UNDER: "under|less than|fewer than|below|nearly|almost|up to|at most|as many as|as much as|<",
    }
)
MOVED = "(?:edged|ticked|inched|crept|moved|went|gone|shot|revised|nudged)"
UNITS = _counted_from(
    0,
    "zero one|first two|second|twice|both|double|doubled|pair|couple three|third|triple|tripled|trio "
    "four|fourth five|fifth six|sixth seven|seventh eight|eighth nine|ninth ten|tenth eleven|eleventh "
    "twelve|twelfth|dozen thirteen|thirteenth fourteen|fourteenth fifteen|fifteenth sixteen|sixteenth "
    "seventeen|seventeenth eighteen|eighteenth nineteen|nineteenth",
)
TENS = _counted_from(20, "twenty|twentieth thirty|thirtieth forty fifty sixty seventy eighty ninety", 10)
FRACTIONS = _by_spelling(
    {2: "half", 3: "third|thirds", 4: "quarter|quarters", 5: "fifth|fifths", 10: "tenth|tenths"}
)
MONTHS = _counted_from(
    1,
    "january|jan|januar|janvier|enero|gennaio|janeiro|januari "
    "february|feb|februar|février|febrero|febbraio|fevereiro|februari "
    "march|mar|märz|mars|marzo|março|maart "
    "april|apr|avril|abril|aprile "
    "may|mai|mayo|maggio|maio|mei "
    "june|jun|juni|juin|junio|giugno|junho "
    "july|jul|juli|juillet|julio|luglio|julho "
    "august|aug|août|agosto|augustus "
    "september|sep|sept|septembre|septiembre|settembre|setembro "
    "october|oct|oktober|octobre|octubre|ottobre|outubro "
    "november|nov|novembre|noviembre|novembro "
    "december|dec|dezember|décembre|diciembre|dicembre|dezembro",
)
