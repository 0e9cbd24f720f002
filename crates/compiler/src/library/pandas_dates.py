"""Dates, which are held as seconds since 1970. They can be sorted, compared and taken apart."""

import _core
import _data
import numpy as np
from _core import Any
from pandas._series import Index, Series, _column, _Labels, _lacking

_FIELDS = ("second", "minute", "hour", "day", "month", "year", "quarter")
_FIELDS += ("dayofweek", "day_of_week", "weekday", "dayofyear", "day_of_year")  # type: ignore[assignment]


def _field(seconds: Any, name: Any) -> Any:
    """The years here begin in March, so that a leap day comes last."""
    if not _core.is_double():
        return _core.unsupported("Dates need precision=double.")
    whole = np.floor(seconds).astype(int)
    if name in ("second", "minute", "hour"):
        return (
            whole // 3600 % 24 if name == "hour" else whole // (60 if name == "minute" else 1) % 60
        )
    days = whole // 86_400
    if "week" in name:
        return (days + 3) % 7
    era, within = divmod(days + 719_468, 146_097)
    years = (within - within // 1460 + within // 36_524 - within // 146_096) // 365
    since_march = within - (365 * years + years // 4 - years // 100)
    months = (5 * since_march + 2) // 153
    year, month = 400 * era + years + (months >= 10), (months + 2) % 12 + 1
    is_leap = (year % 4 == 0) & ((year % 100 != 0) | (year % 400 == 0))
    found = {"year": year, "month": month, "quarter": (month + 2) // 3}
    found["day"] = since_march - (153 * months + 2) // 5 + 1
    return found.get(
        name, np.where(months >= 10, since_march - 305, since_march + 60 + is_leap)[()]
    )


def _seconds(date: Any) -> Any:
    if isinstance(date, (Timestamp, _Dates)):
        return date._seconds
    if isinstance(date, str) and any([it in date[10:] for it in "+-Z"]):
        return _core.unsupported("A date with a time zone of its own is not supported.")
    return _data.dates(date) if isinstance(date, str) else _core.unsupported("This is no date.")


def _comparison(holds: Any) -> Any:
    return lambda self, other: self._result(holds(self._seconds, _seconds(other)))


class _Ordered:
    __eq__, __ne__ = _comparison(lambda a, b: a == b), _comparison(lambda a, b: a != b)
    __lt__, __le__ = _comparison(lambda a, b: a < b), _comparison(lambda a, b: a <= b)
    __gt__, __ge__ = _comparison(lambda a, b: a > b), _comparison(lambda a, b: a >= b)


class Timestamp(_Ordered):
    def __new__(cls, date: Any = None, *others: Any, **named: Any) -> Any:
        seconds = _seconds(None if others or named else date)
        return seconds if _core.is_poison(seconds) else _moment(seconds)

    def _result(self, holds: Any) -> Any:
        return bool(holds)

    def __getattr__(self, name: Any) -> Any:
        return int(_field(self._seconds, name)) if name in _FIELDS else _lacking(self, name)

    def weekday(self) -> Any:
        return self.dayofweek


def _moment(seconds: Any) -> Any:
    made = _core.new_object(Timestamp)
    made._seconds = seconds
    return made


class _Fields:
    """A column's `dt`."""

    def __init__(self, dates: Any) -> None:
        self._dates = dates

    def __getattr__(self, name: Any) -> Any:
        if name not in _FIELDS:
            return _lacking(self._dates, name)
        return self._dates._result(_field(self._dates._seconds, name))


class DatetimeIndex(Index):
    def __getattr__(self, name: Any) -> Any:
        return (
            _field(self._labels.column._seconds, name) if name in _FIELDS else _lacking(self, name)
        )


class _Dates(_Ordered, Series):
    _index_class, dt = DatetimeIndex, property(_Fields)

    def __init__(self, seconds: Any, labels: Any, name: Any) -> None:
        self._seconds, self._labels, self.name = seconds, labels, name
        self._values = _core.unsupported("A column of dates is no array. Use .dt.hour or the like.")
        self._is_complete = not _data.has_gaps(seconds)

    def __len__(self) -> Any:
        return len(self._seconds)

    def _result(self, values: Any) -> Any:
        return _column(values, self._labels, self.name)

    def _part(self, key: Any, labels: Any) -> Any:
        return _Dates(self._seconds[key], labels, self.name)

    def _item(self, place: Any) -> Any:
        return _moment(self._seconds[place])

    def _ranks(self) -> Any:
        return self._seconds

    def isna(self) -> Any:
        return self._result(_data.gaps(self._seconds))

    def min(self) -> Any:
        return _moment(self._result(self._seconds).min())

    def max(self) -> Any:
        return _moment(self._result(self._seconds).max())


def _to_datetime(arg: Any, *, format: Any = "ISO8601", unit: Any = None, **others: Any) -> Any:
    if others or unit not in (None, "s") or format[:8] not in ("ISO8601", "%Y-%m-%d", "%Y/%m/%d"):
        return _core.unsupported("Dates must be written as 2024-03-31 18:00, or have unit='s'.")
    if _core.is_poison(arg) or isinstance(arg, _Dates):
        return arg
    if isinstance(arg, str):
        return Timestamp(arg)
    is_column = isinstance(arg, Series)
    seconds = _data.dates(arg) if unit is None else _data.settled(1.0 * np.asarray(arg))
    if _core.is_poison(seconds):
        return seconds
    if is_column:
        return _Dates(seconds, arg._labels, arg.name)
    return _Labels(None, _Dates(seconds, None, None)).index(len(seconds))
