"""The spellings that `finding` looks for. Where two start together, the earlier one wins."""

import re
from functools import cache, lru_cache

from tdg_spark.text.times.holidays import HOLIDAY
from tdg_spark.text.times.numbers import CARDINAL, LARGE_NUMBER, ORDINAL, SPOKEN_YEAR
from tdg_spark.text.times.vocabulary import AGO, AND, DAY, MONTH, PART_OF_DAY, SEASON, UNIT, WEEKDAY

_YEAR = r"(?:19|2[01])\d\d"
_SMALL = r"(?:[12]\d|3[01]|0?[1-9])"
_DASH = r" ?[-–—] ?"
_TO = r" (?:to|through|thru|until) "
_JOIN = rf"(?:{AND}|{_TO})"
_MONTH = rf"{MONTH}(?![a-z])"
_TITLED = rf"(?-i:(?=[A-Z][a-z])){_MONTH}"
_WEEKDAY = (
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?-i:Mon|Tues?|Wed|Thu|Thurs|Fri|Sat|Sun)\b)"
)
_NTH = rf"(?:{_SMALL}(?:st|nd|rd|th)|{ORDINAL})"
_UNCOUNTED = rf"(?![- ]?{UNIT}| ?(?:[ap]\.?m\b|times|x\b|mg|%))"
_DAYS = rf"{DAY}(?:{_DASH}{DAY}\b(?![/:]|\.\d){_UNCOUNTED})?"
_ENDS = r"(?= ?(?:[^\w\s]|$)| (?:and|but|when|with|at|for|in|on|to|s?he|they|i|we|the|was|is)\b)"

_NUMBER = rf"(?:\d\d?,\d{{3}}|\d{{1,5}}(?:\.\d+| ?½| [1-6]/[27]|\+\d)?|\.\d+|1/2|{CARDINAL})"
_COUNT = (
    rf"(?:{_NUMBER}(?:(?:{_DASH}| to | or ){_NUMBER}|[- ]and[- ]a[- ]half)?[- ]?"
    r"|(?:half an?|an?(?: half)?|(?:a )?(?:couple(?: of)?|few)|several) )"
)
_AMOUNT = (
    rf"{_COUNT}(?:{UNIT}|fortnights?|decades?)(?: and a half| or (?:two|so)"
    rf"|(?:,? (?:and |& |plus )?| ?\+ ?)?{_COUNT}(?:{UNIT}|m\b)){{0,2}}"
)

_AGE = rf"(?:\d\d?|{CARDINAL})"
_NEAR = r"(?:this past|this coming|last|this|next)"
_NAMED_YEAR = (
    r"(?:(?:last|this|next|that|the (?:same|following|previous)) year(?!['’])"
    rf"|the year before last|(?:\d\d?|{CARDINAL}) years ago)"
)
_OF_YEAR = (
    rf"(?:,? (?:of |in )?(?:the year )?(?:{_YEAR}|{SPOKEN_YEAR}|['’]\d\d)\b{_UNCOUNTED}"
    rf"|,? (?:of |in )?{_NAMED_YEAR})"
)
_IN_YEAR = (
    rf"(?:(?:{_DAYS}|{ORDINAL}) (?:of )?{_MONTH}"
    rf"|{_MONTH}(?:\.? (?:the )?(?:{_DAYS}|{ORDINAL})\b)?)"
)
_DAY_OF_MONTH = (
    rf"(?:{_TITLED}\.? (?:{_DAYS}|(?:the )?{_NTH})\b{_UNCOUNTED}|{_NTH} of {_MONTH}"
    rf"|{_DAYS} (?!May [a-z]){_TITLED}(?!\.? \d(?!\d?:)))"
)
_PAIR = rf"{_SMALL}/{_SMALL}(?:/(?:{_YEAR}|\d\d))?(?![\d/])"
_IN_FIGURES = rf"(?:{_YEAR}-\d\d-\d\d|{_PAIR})"
_WRITTEN = rf"(?:{_IN_YEAR}\.?{_OF_YEAR}|{_DAY_OF_MONTH})"
_HOLIDAY = rf"(?:{_NEAR} )?{HOLIDAY}"
_NAMED_DAY = (
    rf"(?:today|tomorrow|yesterday|(?:{_NEAR} )?{_WEEKDAY}(?:,? {_WRITTEN})?"
    rf"|(?:the )?{_WRITTEN}|{_IN_FIGURES}|{_HOLIDAY}{_OF_YEAR}?)"
)
_TWICE_REMOVED = (
    rf"(?:the )?(?:week|month|year|weekend|night|day|{_WEEKDAY}|{SEASON}|{HOLIDAY})"
    rf" (?:before last|after next){_ENDS}"
)
_WHOLE = (
    rf"(?:{_MONTH}{_OF_YEAR}|(?:{_NEAR} {_MONTH}|{_TITLED})(?! \d)|{_YEAR}|{_TWICE_REMOVED}"
    r"|(?:last|this|next|the(?: following| previous)?) (?:week|month|year)(?! of))"
)
_PART = (
    rf"(?:(?:{_NTH}|last|final)(?: (?:half|quarter|weekend|{_WEEKDAY}|{_COUNT}?(?:day|week)s?))"
    rf" (?:of|in)|(?:{_NTH}|end|beginning|start|middle) of)"
)
_LISTED_DAY = rf"{DAY}\b(?![/:]|\.\d){_UNCOUNTED}"
_LAST_JOIN = rf"(?:,? (?:and|&) |{_TO})"

_SPELLINGS = (
    # Built on another date.
    rf"(?P<amount>{_AMOUNT}) (?:from (?:now|{_NAMED_DAY}(?!{_TO}|{_DASH}\d))"
    rf"|(?:after|before|prior to) {_NAMED_DAY})",
    rf"the (?:day|week|weekend|{PART_OF_DAY}|{_WEEKDAY}) (?:before|after) {_NAMED_DAY}",
    rf"(?:a|{_NUMBER}) weeks? (?:tomorrow|(?<=a week )(?:on|last|next) {_WEEKDAY})",
    _TWICE_REMOVED,
    rf"(?:the )?{_PART} {_WHOLE}",
    rf"the {_NTH} (?:last|this|next) month",
    rf"(?:(?:the )?week(?:end)? (?:of|ending|commencing|beginning|starting)|w/c) {_NAMED_DAY}",
    rf"(?:early|mid|late)[- ](?:in )?{_WHOLE}",
    rf"(?:{_NAMED_YEAR},?|{_YEAR}) (?:(?:in|on|at|around) (?:the |early |late |mid[- ])?"
    rf"(?:{_IN_YEAR}|{SEASON}|{HOLIDAY}))(?!,? \d)",
    rf"(?:{_HOLIDAY}|(?:fourth|4th) of july|july (?:4|4th|fourth))"
    rf"(?: holiday)? week(?:end)?{_OF_YEAR}?",
    rf"(?:{HOLIDAY}|{SEASON}(?= of (?:last|this|next))){_OF_YEAR}",
    rf"{_NEAR} {HOLIDAY}",
    rf"(?P<bare>{HOLIDAY})",
    rf"(?:[2-9]|two|three|four) (?:weekend|{_WEEKDAY}|summer|winter|christmase)s ago",
    rf"{_AMOUNT} (?:ago(?: (?:today|yesterday|tomorrow|(?:last )?{_WEEKDAY}))?|{AGO})",
    rf"(?P<window>the (?:next|coming|past) {_AMOUNT})",
    # Ranges and lists.
    rf"{_MONTH}\.?(?:{_DASH}|/)(?:{_MONTH}\.?{_OF_YEAR}|{_TITLED}(?!\.? \d))",
    rf"(?P<list>(?:{_MONTH}\.?{_JOIN}){{1,11}}{_MONTH}{_OF_YEAR}"
    rf"|{_TITLED}\.? {DAY}(?:, {_LISTED_DAY}){{0,9}}{_LAST_JOIN}{_LISTED_DAY}"
    rf"(?! {_MONTH}){_OF_YEAR}?"
    rf"|(?<=\bon ){_PAIR}(?:, {_LISTED_DAY}){{0,9}}{_LAST_JOIN}{_LISTED_DAY}{_ENDS}"
    rf"|{DAY}(?:, {DAY}){{0,9}}{_LAST_JOIN}{DAY} (?:of )?{_TITLED}(?! \d\d?\b){_OF_YEAR}?)",
    rf"(?P<years>(?:(?<=\bin )|(?<=\bsince )|(?<=\bfrom )|(?<=\bbetween )|(?<=[a-z] \())"
    rf"{_YEAR}(?:{_JOIN}{_YEAR})+|{_YEAR}(?:{AND}{_YEAR}){{2,}}"
    rf"|{_YEAR}{_DASH}{_YEAR}(?![-\d]))",
    # Single dates.
    rf"{_YEAR}(?P<mark>[-/.])\d\d?(?P=mark)\d\d?(?:T\d\d:\d\d(?::\d\d)?)?",
    rf"{_YEAR}(?:[-/.]?{_MONTH}(?:[-/.]?{_SMALL})?| {_MONTH}\.? {DAY}\b(?!,? {_YEAR}))",
    rf"\d\d?(?P<again>[-/.])\d\d?(?P=again){_YEAR}",
    rf"{_SMALL}(?P<short>[-/.]){_SMALL}(?P=short)\d\d",
    rf"(?P<slashed>{_PAIR}(?:(?:{_JOIN}|{_DASH}){_PAIR})*)",
    rf"{DAY}[-/.]?{_MONTH}[-/.]?(?:{_YEAR}|\d\d)",
    rf"{_MONTH}[-/](?:{_SMALL}[-/])?{_YEAR}",
    _WRITTEN,
    rf"(?:last|next) {_DAY_OF_MONTH}",
    rf"(?:spring|summer|autumn|winter|(?<=the )fall)(?: of)? {_YEAR}",
    rf"(?:0?[1-9]|1[0-2])/(?!2000){_YEAR}",
    rf"(?<=\[\*\*)(?:\d\d?-\d\d?|{_YEAR})(?=\*\*)",
    rf"(?<=[a-z] \(){_YEAR}(?=\))",
    rf"(?:(?<=\bin )|(?<=\bsince ))(?:{_YEAR}|{SPOKEN_YEAR}\b{_UNCOUNTED})",
    r"yesterday|tomorrow|today|tmrw",
    rf"(?:last|next) {_WEEKDAY}|{WEEKDAY} (?:of )?(?:last|this|next) week",
    r"(?:pod|(?-i:HD)|(?:post-?op(?:erative)?|hospital) day) ?#? ?\d\d?"
    r"(?! ?(?:x|times|days|h(?:ou)?r|h\b))",
    rf"(?:[x\u00d7]|rtc|f/?u) ?(?P<length>\d\d? ?{UNIT})(?! ago)",
    rf"(?P<course>(?:cycle #?|c)\d\d?,? ?(?:day #?|d)\d\d?|d#\d\d?"
    rf"|{_AMOUNT}(?= of (?!age|life|gestation|pregnancy)[a-z]))",
    r"(?:(?<=\bat )|(?<=\bsince ))"
    rf"(?:(?:the )?age (?:of )?{_AGE}(?: ?{UNIT})?|{_AGE}(?: {UNIT} (?:old|of age)| ?y/?o))",
    rf"(?<=\bas )an? {_AGE}[- ]{UNIT}[- ]old{_ENDS}",
    r"(?<=[a-z] )(?<!man )(?<!male )(?<!boy )(?<!girl )(?<!lady )(?<!patient )(?<!child )(?<!is )"
    rf"aged \d\d?{_ENDS}",
    r"(?:(?<=since he was )|(?<=since she was )|(?<=when he was )|(?<=when she was ))"
    rf"{_AGE}(?: {UNIT} (?:old|of age)|(?![-/%']){_ENDS})",
)
_TIME = rf"(?<![\w/.+])(?=[\w.])(?<!\d,(?=\d{{3}}\b))(?:{'|'.join(_SPELLINGS)})(?![\w/]|[.:]\d)"
LIST_ITEM = re.compile(rf"\b(?:{_PAIR}|{_YEAR}|(?:{_IN_YEAR}|{DAY}\b){_OF_YEAR}?)", re.I)
RARE_WORDS = re.compile(rf"\b(?:{HOLIDAY}|{SPOKEN_YEAR}|hundred|thousand|dozen)")
"""In lower case. Their spellings are most of the pattern, and most of the time to compile it."""
_OPENING = re.compile(
    rf"{MONTH}|{WEEKDAY}|{SEASON}|{CARDINAL}|{ORDINAL}|half|couple|few|several"
    r"|(?:second|sec|minute|min|hour|day|night|week|fortnight|month|year|decade)s?|hr|wk|mo|yr"
    r"|morning|afternoon|evening|weekend|w|today|tomorrow|tmrw|yesterday|early|mid|late"
    r"|this|that|last|next|past|coming|same|following|previous|final|end|beginning|start|middle"
    r"|pod|hd|post(?:op(?:erative)?)?|hospital|rtc|fu?|cycle|c|d|aged?"
)


@cache
def time_pattern(with_rare_words: bool) -> re.Pattern[str]:
    """All the spellings, or only those that can match in a text that has no RARE_WORDS."""
    pattern = _TIME
    for part in () if with_rare_words else (HOLIDAY, SPOKEN_YEAR, LARGE_NUMBER):
        pattern = pattern.replace(part, "(?!)")
    return re.compile(pattern, re.I)


@lru_cache(maxsize=20_000)
def opens_a_time(word: str, with_rare_words: bool) -> bool:
    """Whether a time may begin with this word, after any article. It is tried at no other."""
    word = word.lower()
    return word not in ("the", "a", "an") if with_rare_words else bool(_OPENING.fullmatch(word))
