"""Figures as templates see them: as markup for the screen or for print, made only if a template asks."""

from functools import cached_property

from markupsafe import Markup

from reportgen.plotting import Figure
from reportgen.rendering.templating import data_uri

_SVG = "image/svg+xml"


class Picture:
    """A figure in print. The drawing itself could write files, so it is private, and out of the sandbox's reach."""

    def __init__(self, figure: Figure) -> None:
        self._figure = figure
        self.caption, self.alt, self.width, self.height = figure.caption, figure.alt, figure.width, figure.height

    @cached_property
    def source(self) -> str:
        """For an <img>."""
        return data_uri(self._figure.save("print_svg"), _SVG)

    @property
    def markup(self) -> Markup:
        # In ems of the usual 10 points, so that it shrinks with the text.
        width = self.width * 72 / 10
        return Markup('<img src="{}" alt="{}" style="width: {:.1f}em">').format(self.source, self.alt, width)


class ScreenPicture(Picture):
    """A figure drawn into the page twice: at full width, and with its panels stacked for a phone."""

    def __init__(self, figure: Figure, stacked: Figure) -> None:
        super().__init__(figure)
        self._stacked = stacked
        #: It differs where the narrow figure has room for less.
        self.narrow_caption = stacked.caption

    @cached_property
    def source(self) -> str:
        """With its letters as outlines, since a browser lets no <img> use the page's fonts."""
        return data_uri(self._figure.save("svg"), _SVG)

    @property
    def markup(self) -> Markup:
        if self._stacked.width == self.width:
            return _inline(self._figure, "drawing", width=f"{self.width:.2f}in")
        return _inline(self._figure, "drawing wide") + _inline(self._stacked, "drawing narrow", display="none")


def _inline(figure: Figure, classes: str, display: str = "block", width: str = "100%") -> Markup:
    """The attributes stand in for our style sheet where a house has replaced it."""
    start = Markup('<svg class="{}" display="{}" width="{}" role="img" aria-label="{}"')
    return start.format(classes, display, width, figure.alt) + Markup(
        figure.save("page_svg").decode().removeprefix("<svg")
    )
