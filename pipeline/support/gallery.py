"""A page's figures, kept in memory for a notebook."""

import base64
import io
from functools import partial
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Gallery(dict[str, "Figure"]):
    """matplotlib figures by name, with their `captions`. A notebook shows any one of them, or all together."""

    def __init__(self) -> None:
        super().__init__()
        self.captions: dict[str, str] = {}

    def add(self, name: str, figure: Figure, caption: str) -> None:
        # A notebook draws a figure by itself only once pyplot has been used.
        figure._repr_png_ = partial(_png, figure)  # type: ignore[attr-defined]
        self[name], self.captions[name] = figure, caption

    def _repr_html_(self) -> str:
        return "".join(
            f'<figure><img src="data:image/png;base64,{base64.b64encode(_png(figure)).decode()}" '
            f'alt="{escape(name)}"><figcaption><b>{escape(name)}</b>: {escape(self.captions.get(name, ""))}'
            "</figcaption></figure>"
            for name, figure in self.items()
        )


# Where a page goes: into a folder, or only its figures into a gallery.
type Destination = Path | Gallery


def _png(figure: Figure) -> bytes:
    buffer = io.BytesIO()
    figure.savefig(buffer, format="png", bbox_inches="tight", dpi=100)
    return buffer.getvalue()
