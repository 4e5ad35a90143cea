"""A judge's score on every row, beside human labels on a few."""

from collections.abc import Sequence

import numpy as np

from reportgen.errors import InputError
from reportgen.limits import FEWEST_CASES
from reportgen.reading.parts import Output, Part
from reportgen.reading.remarks import quoted
from reportgen.reading.roles.resolver import Given
from reportgen.reading.rows import check_same_scale
from reportgen.reading.values.classes import grade_as_one
from reportgen.reading.values.column import Column
from reportgen.table import Floats


def judged_outputs(humans: Sequence[tuple[str, Column]], given: Sequence[Given]) -> tuple[Output, ...]:
    """Each column of labels goes with the judge of the same name in a mapping, or else with the one in its place."""
    names = [name for name, _ in humans]
    if {entry.name for entry in given} == set(names):
        given = sorted(given, key=lambda entry: names.index(entry.name or ""))
    judges = [column for entry in given for column in entry.columns]
    if len(judges) != len(humans):
        raise InputError(
            "Give one --value for each --judge, in the same order: the column of human labels, empty where there is "
            f"none. There were {len(humans)} and {len(judges)}."
        )
    pairs = list(zip(humans, judges, strict=True))
    if any(human is judge for (_, human), judge in pairs):
        raise InputError("--judge and --value name the same column. Give --value the column of human labels.")
    return tuple(Output(name, grade_as_one(judge), human=grade_as_one(human)) for (name, human), judge in pairs)


def human_labels(output: Output, part: Part) -> Floats | None:
    if output.human is None:
        return None
    if output.run is not None or {"fold", "repeat"} & set(part.context):
        raise InputError(
            "--judge cannot be combined with runs, folds or repeats. Remove that column; for several answers to one "
            "question, give the question as --cluster."
        )
    labels = output.human.numbers()
    if (count := int(np.count_nonzero(~np.isnan(labels)))) < FEWEST_CASES:
        raise InputError(
            f"{quoted(output.name)} has a human label in {count} of its rows, and --judge needs at least "
            f"{FEWEST_CASES}. Have people label more rows, chosen at random."
        )
    check_same_scale([output.columns[0], output.human])
    return labels
