"""Plots, as data. A page draws them and a terminal leaves most out, so the text must stand without them."""

from dataclasses import dataclass
from typing import Literal

from certcheck.results import Status

Tone = Status | Literal["plain", "strong", "quiet", "warning"]


@dataclass(frozen=True)
class Axis:
    """It stretches to hold the data and the values in `reaching`, but never past `limit`."""

    label: str
    log: bool = False
    whole: bool = False  # ticks fall on integers only
    reaching: tuple[float, ...] = ()
    limit: float | None = None


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    hint: str = ""  # shown under the pointer
    label: str = ""  # written beside it, if there is room


@dataclass(frozen=True)
class Series:
    """One with a label is in the legend. Those with no tone of their own take colours in turn."""

    points: tuple[Point, ...]
    style: Literal["line", "dots", "stems"] = "line"
    label: str = ""
    tone: Tone = "plain"


@dataclass(frozen=True)
class Rule:
    """A dashed line across the plot, at a value on one axis."""

    axis: Literal["x", "y"]
    value: float
    label: str


@dataclass(frozen=True)
class Band:
    """A shaded range of x. The ends may come in either order, and may lie off the plot."""

    start: float
    stop: float
    label: str
    tone: Tone = "plain"


@dataclass(frozen=True)
class Plot:
    caption: str
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    rules: tuple[Rule, ...] = ()
    bands: tuple[Band, ...] = ()
    sketched: bool = False  # a terminal draws it too; its y must run from 0 to 1


@dataclass(frozen=True)
class Range:
    label: str
    lower: float
    upper: float
    tone: Tone = "plain"
    mark: float | None = None


@dataclass(frozen=True)
class Ranges:
    """Labelled intervals, one above another, on a common axis."""

    caption: str
    x: Axis
    ranges: tuple[Range, ...]
