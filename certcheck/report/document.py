"""A report as words and figures, before any layout. Every string is plain text, never markup."""

import math
from dataclasses import dataclass

from certcheck.report.plots import Plot, Ranges, Tone


@dataclass(frozen=True)
class Phrase:
    text: str
    tone: Tone = "plain"


Cell = str | Phrase
Row = tuple[Cell, ...]


@dataclass(frozen=True)
class Table:
    """Without a header, the first column labels the rows. `figures` are the columns that hold numbers."""

    rows: tuple[Row, ...]
    header: tuple[str, ...] = ()
    figures: tuple[int, ...] = ()


@dataclass(frozen=True)
class Bullets:
    items: tuple[str, ...]


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    figure: str


@dataclass(frozen=True)
class Bars:
    bars: tuple[Bar, ...]
    threshold: float

    def fraction(self, value: float) -> float:
        """Of the full width. A huge value runs off the end rather than squeeze the threshold out of sight."""
        longest = max((bar.value for bar in self.bars if not math.isnan(bar.value)), default=0.0)
        full = min(max(longest, self.threshold), 3 * self.threshold) or 1.0
        return value / full if value < full else 1.0

    def tone(self, bar: Bar) -> Tone:
        return "holds" if bar.value < self.threshold else "fails"


@dataclass(frozen=True)
class Folded:
    """A whole report inside another, which a page opens on a click."""

    title: str
    document: "Document"


Written = Cell | Table | Bullets | Bars  # a cell on its own is a paragraph
PageOnly = Plot | Ranges | Folded
Element = Written | PageOnly


@dataclass(frozen=True)
class Section:
    heading: str | None
    elements: tuple[Element, ...]


@dataclass(frozen=True)
class Document:
    sections: tuple[Section, ...]

    @classmethod
    def of(cls, *sections: Section) -> "Document":
        """Leave out the sections that have nothing to say."""
        return cls(tuple(section for section in sections if section.elements))


def section(heading: str | None, *elements: Element | None) -> Section:
    """Leave out the elements that have nothing to say."""
    return Section(heading, tuple(element for element in elements if element and not _is_empty(element)))


def facts(*rows: tuple[Cell, Cell | None]) -> Table:
    """Labelled values. A missing value drops its row."""
    return Table(tuple((label, value) for label, value in rows if value))


def _is_empty(element: Element) -> bool:
    match element:
        case Table(rows=()) | Bullets(items=()) | Bars(bars=()) | Phrase(text="") | Plot(series=()) | Ranges(ranges=()):
            return True
    return False
