"""Compares the numbers of a claim with those of a text, which entailment models do badly."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

from claimeval.reading.language import ENGLISH

SCALES = {
    "hundred": 1e2,
    "thousand": 1e3,
    "lakh": 1e5,
    "million": 1e6,
    "crore": 1e7,
    "billion": 1e9,
    "trillion": 1e12,
}
ROUGHLY = 0.12
"""How far from "about 100" a number may be, as a share."""
CONVERTED = 1.02
"""A number in another unit is rounded, and so may be off by this factor."""

_SHORT_SCALES = {"k": 1e3, "m": 1e6, "mn": 1e6, "b": 1e9, "bn": 1e9, "tn": 1e12}
_ONES = "zero one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_WORDS = (
    {word: value for value, word in enumerate(f"{_ONES} {_TEENS}".split())}
    | {word: 10 * value for value, word in enumerate(_TENS.split(), start=2)}
    | {word: value for value, word in enumerate(_ORDINALS.split(), start=1)}
    | {"dozen": 12, "half a": 0.5, "a": 1}
)
# Each unit's dimension and size. A pound is money only as a sign.
_UNITS = {
    r"percentage points?": ("points", 1),
    r"%|per ?cent|pct": ("percent", 1),
    r"km/h|kph|kilomet(?:re|er)s (?:per|an) hour": ("speed", 1),
    r"mph|miles (?:per|an) hour": ("speed", 1.609),
    r"km|kilomet(?:re|er)s?": ("length", 1000),
    r"cm|centimet(?:re|er)s?": ("length", 0.01),
    r"mm|millimet(?:re|er)s?": ("length", 0.001),
    r"met(?:re|er)s?": ("length", 1),
    r"miles?": ("length", 1609.3),
    r"feet|foot|ft": ("length", 0.3048),
    r"yards?": ("length", 0.9144),
    r"inch(?:es)?": ("length", 0.0254),
    r"kg|kilo(?:gram)?s?": ("mass", 1),
    r"mg|milligrams?": ("mass", 1e-6),
    r"mcg|[µμ]g|micrograms?": ("mass", 1e-9),
    r"g|grams?": ("mass", 0.001),
    r"tonnes?|tons?": ("mass", 1000),
    r"lbs?": ("mass", 0.4536),
    r"ml|millilit(?:re|er)s?": ("volume", 0.001),
    r"lit(?:re|er)s?": ("volume", 1),
    r"gallons?": ("volume", 3.785),
    r"hectares?": ("area", 1),
    r"acres?": ("area", 0.4047),
    r"kw|kilowatts?": ("power", 1),
    r"mw|megawatts?": ("power", 1e3),
    r"gw|gigawatts?": ("power", 1e6),
    r"seconds?": ("time", 1 / 60),
    r"minutes?": ("time", 1),
    r"hours?": ("time", 60),
    r"days?": ("time", 1440),
    r"weeks?": ("time", 10_080),
    r"months?": ("time", 43_830),
    r"years?": ("time", 525_960),
    r"decades?": ("time", 5_259_600),
    r"(?:° ?|degrees )c(?:elsius)?": ("celsius", 1),
    r"(?:° ?|degrees )f(?:ahrenheit)?": ("fahrenheit", 1),
    r"\$|(?:us )?dollars?|usd": ("dollars", 1),
    r"€|euros?|eur": ("euros", 1),
    r"£|gbp": ("pounds", 1),
}
_UNIT = re.compile(rf"[ -]?(?:{'|'.join(f'({unit})' for unit in _UNITS)})(?![a-z])")
_NUMBER = re.compile(
    rf"(?P<sign>[$€£] ?)?(?:(?<![\w^])(?<![a-z]-)(?P<minus>(?<![^\s(])[-−]|minus )?"
    rf"(?P<digits>\d{{1,20}}(?:[,.]\d{{1,20}}| \d{{3}}\b){{0,6}})(?:\^(?P<power>[-−]?\d\d?))?"
    rf"|\b(?P<word>{'|'.join(sorted(_WORDS, key=len, reverse=True))})"
    rf"(?:[- ](?P<ones>{'|'.join(_ONES.split()[1:])}))?\b)"
    rf"(?P<scales>(?:[ -]?(?:{'|'.join(SCALES)}))+|(?:{'|'.join(_SHORT_SCALES)})\b)?"
)
_ABOVE = re.compile(r"(?:more than|over|above|at least|exceed\w*|upwards of|greater than) $")
_BELOW = re.compile(r"(?:less than|fewer than|under|below|at most|up to|as many as|as much as|within) $")
_ABOUT = re.compile(r"(?:about|around|nearly|almost|roughly|approximately|some|close to|estimated|~) ?$")
_CHANGE = re.compile(
    r"\b(?:r[oi]sen?|rises|f[ae]ll(?:en|s)?|gr[eo]w[ns]?|cuts?|(?:in|de)creas\w+|dropp?\w*|reduc\w+|rais\w+|climb\w*|jump\w*"
    r"|lower\w*|shr[aiu]nk|declin\w+|up|down)\b(?: \S+){0,4}? (by|to) "
    r"(?:(?:about|nearly|almost|around|over|more than) )?$"
)
_YEAR = re.compile(r"1\d{3}|20\d\d")
_DECIMAL_MARK = re.compile(r"[,.]")
_THOUSANDS_MARK = {True: re.compile(r"[, ](?=\d\d)"), False: re.compile(r"[,. ](?=\d{3}\b)")}
"""By whether the text is English."""


class Quantity(NamedTuple):
    text: str
    value: float
    low: float
    high: float
    """A text bears it out with any value from `low` to `high`."""
    dimension: str | None
    size: float
    """Of its unit, within the dimension."""
    change: str | None
    """ "by" or "to", after a word such as "rose"."""
    bound: bool
    """It is only a limit, or one end of a range."""

    @property
    def is_figure(self) -> bool:
        """Whether it is an amount, and not a year or a day of the month."""
        return bool(self.dimension) or (self.value > 31 and not self.is_year)

    @property
    def is_year(self) -> bool:
        return bool(_YEAR.fullmatch(self.text)) and self.dimension is None


def quantities(text: str, language: str = ENGLISH) -> list[Quantity]:
    """The numbers of a tidied text, in order."""
    text = text.lower()
    matches = [match for match in _NUMBER.finditer(text) if match["word"] != "a" or match["scales"]]
    ranged = {end.start() for pair in pairwise(matches) if _is_range(*pair) for end in pair}
    return [_quantity(match, text, language, match.start() in ranged) for match in matches]


def unstated(claim: str, text: str, language: str) -> list[Quantity]:
    """The claim's quantities that the text does not give. "One" and "two" have too many paraphrases."""
    given = quantities(text, language)
    wanted = [found for found in quantities(claim, language) if _WORDS.get(found.text, 3) > 2]
    return [found for found in wanted if not any(_bears_out(other, found) for other in given)]


def rounded_as(claim: str, text: str, language: str) -> str:
    """The text with the claim's "about 5,000" for its own 4,930, which a model takes for a conflict."""
    for wanted in quantities(claim, language):
        near = [
            given
            for given in quantities(text, language)
            if given.size == wanted.size and wanted.high - wanted.low < math.inf and _bears_out(given, wanted)
        ]
        if near and all(given.value != wanted.value for given in near):
            text = re.sub(rf"(?i)(?<![\w.,]){re.escape(near[0].text)}\b", wanted.text, text, count=1)
    return text


def _is_range(first: re.Match[str], second: re.Match[str]) -> bool:
    """Such as "10 to 20". Years and "from 10 to 20" are left out, since both of their ends hold."""
    before, between = (
        first.string[max(0, first.start() - 8) : first.start()],
        first.string[first.end() : second.start()],
    )
    joined = between == " to " or (between == " and " and before == "between ")
    return joined and not before.endswith("from ") and not _YEAR.fullmatch(first[0])


def _bears_out(given: Quantity, wanted: Quantity) -> bool:
    if given.bound and not wanted.bound:
        return False
    if given.change and wanted.change and given.change != wanted.change:
        return False
    if not (given.dimension and wanted.dimension):
        return wanted.low <= given.value <= wanted.high
    slack = 1 if given.size == wanted.size else CONVERTED
    converted = given.value * given.size / wanted.size
    return given.dimension == wanted.dimension and wanted.low / slack <= converted <= wanted.high * slack


def _quantity(match: re.Match[str], text: str, language: str, ranged: bool) -> Quantity:
    value, step = _value(match, language)
    before = text[max(0, match.start() - 60) : match.start()]
    unit = _UNIT.match(text, match.start() if match["sign"] else match.end())
    dimension, size = list(_UNITS.values())[unit.lastindex - 1] if unit and unit.lastindex else (None, 1)
    margin = max(step / 2, abs(value) * (ROUGHLY if _ABOUT.search(before) else 1e-9))
    above, below, change = _ABOVE.search(before), _BELOW.search(before), _CHANGE.search(before)
    low, high = -math.inf if below else value - margin, math.inf if above else value + margin
    return Quantity(match[0], value, low, high, dimension, size, change and change[1], ranged or bool(below))


def _value(match: re.Match[str], language: str) -> tuple[float, float]:
    """The number, and the step to which it seems to be rounded."""
    scales = match["scales"] or ""
    scale = math.prod(size for word, size in SCALES.items() if word in scales) * _SHORT_SCALES.get(scales, 1)
    if match["word"]:
        return (_WORDS[match["word"]] + _WORDS.get(match["ones"], 0)) * scale, 0
    whole, *decimals = _DECIMAL_MARK.split(_THOUSANDS_MARK[language == ENGLISH].sub("", match["digits"]))
    fraction = decimals[0] if decimals else ""
    value = float(f"{whole}.{fraction}") * (-1 if match["minus"] else 1)
    if match["power"]:
        value = abs(value) if value != 10 else float(f"1e{match['power'].replace('−', '-')}")
    return value * scale, scale / 10 ** min(len(fraction), 9) if fraction or scales else 0
