"""Which rows are one case, when there are repeats but no folds."""

import numpy as np
import pandas as pd

from reportgen.reading.parts import Part
from reportgen.reading.remarks import Remarks, quoted
from reportgen.reading.roles.matching import shared_identifier
from reportgen.reading.values.keys import row_keys
from reportgen.table import Integers, Table


def repeated_cases(table: Table, part: Part, remarks: Remarks) -> Integers | None:
    """Numbered from 0: by their ids, by a column that plainly is one, or by their order. None if nothing tells."""
    if table.repeat is None or table.fold:
        return None
    repeats = table.repeat.codes
    if part.case:
        return None if any(column.is_empty.any() for column in part.case) else row_keys([part.case])[0]
    two = [np.flatnonzero(repeats == code) for code in np.unique(repeats)[:2]]
    for found in shared_identifier([[column.take(rows) for column in part.unused] for rows in two])[:1]:
        column = next(column for column in part.unused if column.name == found.name)
        case = row_keys([[column]])[0]
        if not column.is_empty.any() and not pd.MultiIndex.from_arrays([repeats, case]).has_duplicates:
            remarks.say("inferred.matched.repeats_by_column", column=quoted(column.name))
            return case
    cluster = table.cluster.codes if table.cluster else np.zeros(len(table), np.int64)
    place = pd.Series(cluster).groupby([repeats, cluster]).cumcount().to_numpy()
    _, first_rows, case = np.unique(cluster * np.int64(len(table)) + place, return_index=True, return_inverse=True)
    is_even = len(first_rows) * len(table.repeat.levels) == len(table)
    if not is_even or not np.array_equal(table.truth, table.truth[first_rows[case]]):
        return None
    remarks.say("inferred.matched.repeats_by_order")
    return case
