"""Which answers were given for which true classes."""

from itertools import product

from reportgen.plotting.colours import FAINT, INK, MUTED, WHITE, tint
from reportgen.plotting.figure import Figure
from reportgen.plotting.fonts import text_width
from reportgen.plotting.sheet import Sheet
from reportgen.results import Confusion
from reportgen.wording import numbers

_MOST_IN_GRID = 10
_MOST_MISTAKES = 10
_OUTCOMES = {(1, 1): "found", (1, 0): "missed", (0, 1): "flagged", (0, 0): "cleared"}


def confusion(sheet: Sheet) -> Figure | None:
    results = sheet.results
    tables = sheet.of_best([table for table in results.confusions if table.cells], 2)
    if not tables:
        return None
    size = len(results.classes)
    widest = max(text_width(numbers.count(count)) for table in tables for *_, count in table.cells)
    if size > _MOST_IN_GRID or size * (widest + 3) > sheet.canvas.width - 90:
        return _mistakes(sheet, tables[0])
    tables = tables if size <= 4 and size * (widest + 3) < 130 else tables[:1]
    for index, table in enumerate(tables):
        _grid(sheet, table, sheet.slot(index, len(tables)), widest)
    return sheet.finish(
        sheet.words("figures.confusion.caption"),
        sheet.about([table.model for table in tables]),
        _first_repeat(sheet),
        alt=_alt(sheet, tables[0]),
    )


def _class_names(sheet: Sheet, room: float, shown: list[int] | None = None) -> list[str]:
    return sheet.names("class", [sheet.words.answer(c.label) for c in sheet.results.classes], room, shown)


def _grid(sheet: Sheet, table: Confusion, slot: tuple[float, float, float], widest: float) -> None:
    canvas, words, (left, right, top) = sheet.canvas, sheet.words, slot
    size, binary = len(sheet.results.classes), sheet.results.kind.has_positive
    order = [1, 0] if binary else list(range(size))
    names = _class_names(sheet, 66 if right - left < 300 else 140, order)
    start = left + max(text_width(words("figures.confusion.truth"), bold=True), *map(text_width, names)) + 6
    longest = max(map(text_width, names))
    # Names too long to head the columns are lettered, and the rows give the key.
    lettered = longest + 4 > (right - start) / size
    heads = [chr(ord("A") + place) for place in range(size)] if lettered else names
    start += 12 * lettered
    width = min((right - start) / size, 110 if binary else max(longest + 8, widest + 8, 36))
    height = 26 if binary else 16 if size <= 5 else 12
    heading = words("figures.confusion.answer")
    if len(sheet.results.models) > 1:
        heading = words("figures.confusion.answer_by", name=sheet.model_names([table.model], 90)[0])
    canvas.text(start + width * size / 2, top + 6, heading, "center", bold=True)
    canvas.text(start - 6, top + 18, words("figures.confusion.truth"), "right", bold=True)
    for place, (head, name) in enumerate(zip(heads, names, strict=True)):
        canvas.text(start + (place + 0.5) * width, top + 18, head, "center")
        canvas.text(start - 6 - 12 * lettered, top + 26 + (place + 0.5) * height, name, "right")
        if lettered:
            canvas.text(start - 8, top + 26 + (place + 0.5) * height, head, "center", MUTED)
    counts = {(truth, answer): count for truth, answer, count in table.cells}
    for (row, truth), (place, answer) in product(enumerate(order), repeat=2):
        count = counts.get((truth, answer), 0)
        share = count and count / sum(counts.get((truth, other), 0) for other in order)
        # Stopping short of half strength keeps dark figures legible on every shade.
        shade = tint(sheet.colours[table.model], 0.1 + round(share * 8) * 0.045) if count else WHITE
        x, y = start + place * width, top + 26 + row * height
        canvas.box(x + 0.7, y + 0.7, x + width - 0.7, y + height - 0.7, shade, INK if truth == answer else FAINT)
        if binary:
            canvas.text(x + width / 2, y + 8, numbers.count(count), "center", bold=True)
            canvas.text(x + width / 2, y + 18, words(f"figures.confusion.outcome.{_OUTCOMES[truth, answer]}"), "center")
        elif count:
            canvas.text(x + width / 2, y + height / 2, numbers.count(count), "center")


def _wrong(table: Confusion) -> list[tuple[int, int, int]]:
    return sorted((cell for cell in table.cells if cell[0] != cell[1]), key=lambda cell: -cell[2])


def _mistakes(sheet: Sheet, table: Confusion) -> Figure | None:
    wrong = _wrong(table)
    shown = wrong[:_MOST_MISTAKES]
    # Where each happened once, none is commoner than those left out.
    if not shown or (shown[0][2] == 1 and len(shown) < len(wrong)):
        return None
    canvas, words = sheet.canvas, sheet.words
    headings = [
        words("figures.confusion.truth"),
        words("figures.confusion.answer"),
        words("figures.confusion.how_many"),
    ]
    involved = sorted({index for truth, answer, _ in shown for index in (truth, answer)})
    names = dict(zip(involved, _class_names(sheet, 70 if sheet.column else 140, involved), strict=True))
    step = max(text_width(headings[1], bold=True), *map(text_width, names.values())) + 10
    room = canvas.width - 2 * step - text_width(numbers.count(shown[0][2])) - 6
    for place, heading in enumerate(headings):
        canvas.text(place * step, 6, heading, bold=True)
    for row, (truth, answer, count) in enumerate(shown):
        y, end = 20 + 12 * row, 2 * step + room * count / shown[0][2]
        canvas.text(0, y, names[truth])
        canvas.text(step, y, names[answer])
        canvas.box(2 * step, y - 3.5, end, y + 3.5, tint(sheet.colours[table.model], 0.55))
        canvas.text(end + 4, y, numbers.count(count))
    total, covered = (sum(cell[2] for cell in cells) for cells in (wrong, shown))
    key = "figures.confusion.commonest" if len(shown) < len(wrong) else "figures.confusion.every"
    return sheet.finish(
        words(key, classes=len(sheet.results.classes), shown=covered, total=total),
        sheet.about([table.model]),
        _first_repeat(sheet),
        alt=_alt(sheet, table),
    )


def _first_repeat(sheet: Sheet) -> str:
    if sheet.results.run_summaries:
        return sheet.words("runs.first_counts")
    return sheet.words("figures.first_repeat") if sheet.results.design.repeats > 1 else ""


def _alt(sheet: Sheet, table: Confusion) -> str:
    words, wrong = sheet.words, _wrong(table)
    total = sum(cell[2] for cell in table.cells)
    right = total - sum(cell[2] for cell in wrong)
    text = words("figures.confusion.alt", counted=words.counted(total), name=words.subject(table.model), right=right)
    if not wrong:
        return text
    truth, answer = (words.answer(sheet.results.classes[index].label) for index in wrong[0][:2])
    mistake = words("figures.confusion.alt_mistake", answer=answer, truth=truth, counted=words.counted(wrong[0][2]))
    return f"{text} {mistake}"
