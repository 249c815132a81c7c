"""Holidays of the United States and the United Kingdom, by the names that people use."""

import datetime
import re

from dateutil.easter import easter
from dateutil.relativedelta import FR, MO, SU, TH, relativedelta

_S = "(?:['’]?s['’]?)?"
_FROM_NEW_YEAR = {
    rf"new year{_S} eve|hogmanay": relativedelta(month=12, day=31),
    r"new year['’]?s(?: day)?|new year(?: day)?": relativedelta(),
    r"(?:mlk|martin luther king)(?:,? jr\.?)? day": relativedelta(weekday=MO(3)),
    rf"(?:st\.? )?valentine{_S}(?: day)?": relativedelta(month=2, day=14),
    rf"president{_S} day": relativedelta(month=2, weekday=MO(3)),
    rf"(?:st\.?|saint) (?:patrick|paddy){_S} day": relativedelta(month=3, day=17),
    r"(?:early may|may day) bank holiday": relativedelta(month=5, weekday=MO),
    rf"mother{_S} day": relativedelta(month=5, weekday=SU(2)),
    r"memorial day|(?:spring|late may) bank holiday": relativedelta(
        month=5, day=31, weekday=MO(-1)
    ),
    rf"father{_S} day": relativedelta(month=6, weekday=SU(3)),
    r"juneteenth": relativedelta(month=6, day=19),
    r"independence day": relativedelta(month=7, day=4),
    r"(?:august|summer) bank holiday": relativedelta(month=8, day=31, weekday=MO(-1)),
    r"labou?r day": relativedelta(month=9, weekday=MO),
    rf"(?:columbus|indigenous people{_S}) day": relativedelta(month=10, weekday=MO(2)),
    r"hallowe['’]?en": relativedelta(month=10, day=31),
    r"(?:bonfire|guy fawkes) (?:night|day)": relativedelta(month=11, day=5),
    rf"(?:veteran{_S}|remembrance|armistice) day": relativedelta(month=11, day=11),
    r"thanksgiving(?: day)?": relativedelta(month=11, weekday=TH(4)),
    r"black friday": relativedelta(month=11, day=23, weekday=FR),
    r"(?:christ|x-?)mas eve": relativedelta(month=12, day=24),
    r"(?:christ|x-?)mas(?: day)?": relativedelta(month=12, day=25),
    r"boxing day": relativedelta(month=12, day=26),
}
_FROM_EASTER = {
    "shrove tuesday|mardi gras": -47,
    "ash wednesday": -46,
    "mothering sunday": -21,
    "palm sunday": -7,
    "good friday": -2,
    "easter saturday": -1,
    "easter monday": 1,
    "easter(?: sunday| day)?": 0,
}
HOLIDAY = rf"(?:{'|'.join([*_FROM_NEW_YEAR, *_FROM_EASTER])})(?![a-z])"


def holiday_in(year: int, name: str, is_british: bool) -> datetime.date:
    """The day of a HOLIDAY. Britain keeps Mother's Day in Lent."""
    if is_british and name.startswith("mother"):
        name = "mothering sunday"
    for spellings, days in _FROM_EASTER.items():
        if re.fullmatch(spellings, name):
            return easter(year) + datetime.timedelta(days=days)
    rule = next(rule for names, rule in _FROM_NEW_YEAR.items() if re.fullmatch(names, name))
    return datetime.date(year, 1, 1) + rule
