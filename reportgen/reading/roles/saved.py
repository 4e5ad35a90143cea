"""The columns that `cv --save-predictions` writes, named so that any model's name can be read back from them."""

import re

from reportgen.reading.formats.sheet import Sheet

ROW_INDEX = "row_index"
_OUTPUT = re.compile(r"(?s)(.+?):(pred|(?:p|score)_.+)")


def answer_column(model: str) -> str:
    return f"{model}:pred"


def score_column(model: str, label: str, are_probabilities: bool) -> str:
    return f"{model}:{'p' if are_probabilities else 'score'}_{label}"


def saved_models(sheet: Sheet) -> tuple[list[str], dict[str, str], dict[str, list[str]]]:
    """The models in order, and the `pred` and `prob` that name their columns. All are empty for any other table."""
    names = [column.name for column in sheet.columns]
    found = [match for name in names if (match := _OUTPUT.fullmatch(name))] if ROW_INDEX in names else []
    prob: dict[str, list[str]] = {}
    for match in found:
        if match[2] != "pred":
            prob.setdefault(match[1], []).append(match[0])
    pred = {match[1]: match[0] for match in found if match[2] == "pred"}
    return list(dict.fromkeys(match[1] for match in found)), pred, prob
