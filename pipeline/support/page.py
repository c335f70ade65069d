"""One self-contained HTML page, built from headings, text, tables and figures."""

import base64
import io
import math
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from .gallery import Destination, Gallery
from .markup import Link, number, render, table_part
from .version import __version__

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#555555"]
_STYLE: dict[Any, Any] = {
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 10,
    "axes.titley": 1.0,  # finding a place for each title would measure its panel again at every drawing
    "font.size": 9,
    "legend.frameon": False,
    "svg.fonttype": "none",  # text stays editable, and the viewer's fonts cover names in any script
    "svg.hashsalt": "numerosity",
    "text.parse_math": False,
}
_LARGEST_EMBEDDED_VECTOR = 250_000


class Page:
    """Collects a report's parts in reading order. All text is escaped."""

    def __init__(self, destination: Destination, simulated: bool) -> None:
        self.destination, self.simulated = destination, simulated
        self.parts: list[dict[str, Any]] = []

    def verdict(self, headline: str, text: str, tone: Literal["good", "bad", "caution", "plain"] = "plain") -> None:
        self.parts.append({"kind": "verdict", "headline": headline, "text": text, "tone": tone})

    def heading(self, text: str) -> None:
        self.parts.append({"kind": "heading", "text": text})

    def text(self, text: str) -> None:
        self.parts.append({"kind": "text", "text": text})

    def items(self, items: Iterable[str | Link]) -> None:
        self.parts.append({"kind": "items", "lines": list(items)})

    def references(self, works: Iterable[str]) -> None:
        """Add a list of references, in which each web address is a link."""
        self.parts.append({"kind": "references", "lines": list(works)})

    def table(self, table: pd.DataFrame, caption: str = "", *, folded: bool = False, most_rows: int = 500) -> None:
        """Add a table; a folded one opens when its caption is clicked."""
        self.parts.append({"kind": "table", "folded": folded, **table_part(table, caption, most_rows)})

    def figure(self, name: str, figure: Figure, caption: str, *, simulated: bool | None = None) -> None:
        """Add a figure, and save it as figures/NAME.svg. It is stamped if it shows simulated data."""
        if self.simulated if simulated is None else simulated:
            # As a title it is inside the figure, so that no way of saving can cut it off.
            figure.suptitle("SIMULATED DATA", x=0.005, ha="left", color="#9a3412", size=8, weight="bold")
        if isinstance(self.destination, Gallery):
            figure.draw_without_rendering()  # which gives the ticks the page's style
            self.destination.add(name, figure, caption)
            return
        path = self.destination / "figures" / f"{name}.svg"
        path.parent.mkdir(exist_ok=True)
        # Laying out once here spares each save its own trial drawing.
        if layout := figure.get_layout_engine():
            layout.execute(figure)
        figure.set_layout_engine(None)
        box = figure.get_tightbbox().padded(0.08)
        figure.savefig(path, bbox_inches=box, metadata={"Date": None}, dpi=150)
        image, kind = path.read_bytes(), "svg+xml"
        if len(image) > _LARGEST_EMBEDDED_VECTOR:
            buffer = io.BytesIO()
            figure.savefig(buffer, format="webp", bbox_inches=box, dpi=130, pil_kwargs={"quality": 75, "method": 2})
            image, kind = buffer.getvalue(), "webp"
        source = f"data:image/{kind};base64,{base64.b64encode(image).decode()}"
        width = round(box.width * 100)
        self.parts.append({"kind": "figure", "name": name, "source": source, "caption": caption, "width": width})


@contextmanager
def write_page(destination: Destination, title: str, *, simulated: bool = False) -> Iterator[Page]:
    """Yield a page that is saved as report.html in a folder, or whose figures go to a gallery.

    Draw its figures inside the block, for their style.
    """
    page = Page(destination, simulated)
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", message="Glyph .* missing from font")
        yield page
    if not isinstance(destination, Gallery):
        html = render("page.html", title=title, page=page, version=__version__)
        (destination / "report.html").write_text(html, encoding="utf-8")


def panels(count: int, *, columns: int = 3, height: float = 2.8, **options: Any) -> tuple[Figure, list[Any]]:
    """A figure of `count` panels in rows of `columns`; `options` go to `Figure.subplots`."""
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure(figsize=(min(9.3, 1.6 + 3.4 * columns), height * rows), layout="constrained")
    axes = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def interval(estimate: float, lower: float, upper: float) -> str:
    return f"{number(estimate)} [{number(lower)}, {number(upper)}]"
