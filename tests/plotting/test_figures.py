import subprocess
import sys
from dataclasses import replace
from io import BytesIO
from itertools import product
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.font_manager import fontManager
from pypdf import PdfReader

from reportgen.plotting import draw_figures, model_colours
from reportgen.plotting.export import to_matplotlib
from reportgen.wording import Vocabulary
from reportgen.wording.focus import worked_estimate
from tests.plotting.scenarios import AWKWARD, NAMES, results_of

TEACHING = {"glance", "teach_intervals"}
CERTAINTY = {"intervals", "bootstrap", "outlook"}
SCORES = {"confusion", "curves", "calibration", "cutoffs", "decisions"}
# Shared, since matplotlib remembers the sizes of texts by renderer.
RENDERER = RendererAgg(1, 1, dpi=288)


def canvas_of(figure):
    return figure.save.args[0]


def texts_of(figure):
    return [label.text for label in canvas_of(figure).labels]


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("plain", SCORES),
        ("full", SCORES | {"folds", "holdout", "differences", "groups_1"}),
        ("twenty_models", SCORES | {"differences", "ranking"}),
        ("sixty_classes", {"confusion", "classes"}),
        ("forecast", {"residuals", "time"}),
        ("mean", {"residuals", "differences"}),
    ],
)
def test_draws_what_the_results_hold(name, keys):
    assert set(draw_figures(results_of(name))) == keys | CERTAINTY | TEACHING


@pytest.mark.parametrize(
    ("name", "column", "journal"),
    [*product(NAMES, [False, True], [False]), *product(["full", "forecast", "sites"], [True], [True])],
)
def test_no_text_is_clipped_or_overlaps(name, column, journal):
    """By matplotlib's own measurement of the text, not the estimate that laid it out."""
    for key, figure in draw_figures(results_of(name), column=column, journal=journal).items():
        assert figure.width == pytest.approx(3.4 if column else 6.6) or key == "glance"
        assert figure.height <= (8 if column else 4), key
        assert (figure.caption.endswith(".") or key == "glance") and figure.alt.endswith("."), key
        drawn = to_matplotlib(replace(canvas_of(figure), shapes={}, dots={}))
        drawn.set_dpi(RENDERER.dpi)
        boxes = [(text.get_text(), text.get_window_extent(RENDERER)) for text in drawn.artists]
        page = drawn.bbox.padded(2)
        assert [text for text, box in boxes if not (page.contains(*box.p0) and page.contains(*box.p1))] == [], key
        inked = np.array([box.expanded(1, 0.75).get_points() for _, box in boxes])
        starts_before = (inked[:, None, 0] <= inked[None, :, 1]).all(axis=2)
        overlapping = np.argwhere(np.triu(starts_before & starts_before.T, 1))
        assert [(boxes[a][0], boxes[b][0]) for a, b in overlapping] == [], key


def test_a_range_is_drawn_where_the_axis_says():
    results = results_of("twenty_models")
    canvas = canvas_of(draw_figures(results)["ranking"])
    ticks = [label for label in canvas.labels if label.align == "center"]
    values = [float(t.text.rstrip("%")) / (100 if t.text.endswith("%") else 1) for t in ticks]
    slope = (values[2] - values[1]) / (ticks[2].x - ticks[1].x)
    bars = sorted((s for pen, shapes in canvas.shapes.items() if pen.fill for s in shapes), key=lambda s: s[0][1])
    read = [values[1] + slope * (x - ticks[1].x) for bar in bars for x, _ in bar[:2]]
    estimates = [results.estimate(model, results.ranking.metric) for model in results.ranking.order]
    assert read == pytest.approx([end for e in estimates for end in (e.low, e.high)])


def test_the_confusion_matrix_names_each_count():
    texts = texts_of(draw_figures(results_of("counts"))["confusion"])
    named = {text: texts[index - 1] for index, text in enumerate(texts)}
    outcomes = ["found", "wrongly flagged", "missed", "rightly cleared"]
    assert [named[outcome] for outcome in outcomes] == ["7", "4", "44", "1,429"]


def test_a_difference_is_drawn_the_same_whichever_way_it_is_stored():
    results = results_of("full")
    other = {"a": "b", "b": "a"}
    turned = tuple(
        replace(
            c, a=c.b, b=c.a, difference=-c.difference, low=-c.high, high=-c.low, outcome=other.get(c.outcome, c.outcome)
        )
        for c in results.comparisons
        if c.b and c.low is not None
    )
    first, second = (draw_figures(r)["differences"] for r in (results, replace(results, comparisons=turned)))
    assert (first.alt, first.save("svg")) == (second.alt, second.save("svg"))


def test_the_teaching_pictures_are_of_the_number_that_the_text_works_through():
    results = results_of("plain")
    say, estimate = Vocabulary(results), worked_estimate(results)
    figures = draw_figures(results)
    assert {say.metric(estimate.metric), say.range(estimate)} <= set(texts_of(figures["bootstrap"]))
    assert say.value(estimate) in figures["teach_intervals"].caption


def test_the_stretch_where_acting_pays_is_shaded_where_the_text_says():
    results = results_of("plain")
    (benefit,) = results.net_benefits
    canvas = canvas_of(draw_figures(results)["decisions"])
    ticks = {label.text: label.x for label in canvas.labels}
    [[zone]] = [shapes for pen, shapes in canvas.shapes.items() if pen.layer == 0 and pen.fill]
    read = [0.2 + 0.2 * (x - ticks["20%"]) / (ticks["40%"] - ticks["20%"]) for x, _ in zone[:2]]
    assert read == pytest.approx([benefit.useful_from, benefit.useful_to], abs=0.003)
    useless = replace(results, net_benefits=(replace(benefit, useful_from=None, useful_to=None),))
    assert "At no risk" in draw_figures(useless)["decisions"].caption


def test_captions_say_what_was_left_out():
    assert "12 of the 100 groups" in draw_figures(results_of("hundred_groups"))["groups_1"].caption
    assert "12 of the 60 classes" in draw_figures(results_of("sixty_classes"))["classes"].caption
    assert "3 of the 20 models" in draw_figures(results_of("twenty_models"))["curves"].caption


def test_a_fragile_group_is_hollow():
    results = results_of("full")
    north = {"group": {"site": "north"}}
    judged = tuple(replace(e, verdict="fragile" if e.subset == north else "rough") for e in results.estimates)
    figure = draw_figures(replace(results, estimates=judged))["groups_1"]
    canvas = canvas_of(figure)
    hollow = {y for dot, points in canvas.dots.items() if dot.fill == "#ffffff" for _, y in points}
    assert [label.text for label in canvas.labels if label.y in hollow and label.x == 0] == ["north"]
    assert "fragile" in figure.caption


def test_names_stay_text_in_the_reports_typeface():
    figure = draw_figures(results_of("awkward"))["ranking"]
    page = PdfReader(BytesIO(figure.save("pdf"))).pages[0]
    assert any(
        "SourceSansPro" in font["/BaseFont"] for font in (f.get_object() for f in page["/Resources"]["/Font"].values())
    )
    live = [element.text for element in ElementTree.fromstring(figure.save("page_svg")).iter() if element.text]
    for name in AWKWARD[:2]:
        assert name in live
        assert name.replace(" ", "") in page.extract_text().replace(" ", "")


def test_a_name_that_no_font_has_gets_a_key():
    results = results_of("counts")
    unassigned = "\u0378\u0379"
    figure = draw_figures(replace(results, words=replace(results.words, labels={results.positive: unassigned})))[
        "confusion"
    ]
    assert "class 2" in texts_of(figure)
    assert not any(unassigned in text for text in texts_of(figure))
    assert f"“class 2” stands for “{unassigned}”" in figure.caption


@pytest.mark.parametrize(("confidence", "misses"), [(0.8, 4), (0.9, 2), (0.95, 1), (0.99, 0)])
def test_the_teaching_picture_follows_the_confidence(confidence, misses):
    figure = draw_figures(replace(results_of("forecast"), confidence=confidence))["teach_intervals"]
    shapes = canvas_of(figure).shapes
    [[truth]] = [lines for pen, lines in shapes.items() if pen.dashes]
    bars = [bar for pen, each in shapes.items() if pen.fill for bar in each]
    assert len(bars) == 20
    assert sum(not bar[0][1] < truth[0][1] < bar[2][1] for bar in bars) == misses


@pytest.mark.parametrize("format", ["svg", "pdf", "png"])
def test_bytes_repeat_whatever_the_users_style_and_leave_it_alone(format, monkeypatch):
    first = draw_figures(results_of("plain"))["curves"].save(format)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    fonts = len(fontManager.ttflist)
    with matplotlib.rc_context({"figure.facecolor": "black", "savefig.bbox": "tight", "svg.fonttype": "none"}):
        before = dict(matplotlib.rcParams.copy())
        assert draw_figures(results_of("plain"))["curves"].save(format) == first
        assert dict(matplotlib.rcParams.copy()) == before
    assert len(fontManager.ttflist) == fonts


def test_colours():
    assert list(model_colours(results_of("plain")).values()) == ["#16365c"]
    many = results_of("twenty_models")
    colours = model_colours(many)
    assert len({colours[model] for model in many.ranking.order[:7]}) == 7
    script = "import sys; from reportgen.plotting import model_colours; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
