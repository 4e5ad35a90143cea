"""Writes the two simulated loan files. The later loans default more often than the scorecard says, most of all in C."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy import special

GRADE_LIMITS = (0.02, 0.04, 0.08, 0.16)


def loans(rng: np.random.Generator, *, is_later: bool, count: int = 4000) -> pd.DataFrame:
    logit = rng.normal(-3.1 + 0.15 * is_later, 1.05, count)
    given = special.expit(logit).round(4)
    grade = np.array(list("ABCDE"))[np.searchsorted(GRADE_LIMITS, given)]
    worsening = is_later * np.where(grade == "C", 0.8, 0.3)
    default = (rng.random(count) < special.expit(logit + worsening)).astype(int)
    # 600 points at odds of 50 to 1, and 20 more each time that they double.
    points = np.rint(600 + 20 * (-logit - np.log(50)) / np.log(2)).astype(int)
    return pd.DataFrame({"default": default, "pd": given, "points": points, "grade": grade})


if __name__ == "__main__":
    generator = np.random.default_rng(0)
    for name in ("development", "test"):
        frame = loans(generator, is_later=name == "test")
        frame.to_csv(Path(__file__).with_name(f"loans_{name}.csv"), index=False, lineterminator="\n")
