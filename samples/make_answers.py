"""Writes answers.csv and graded.csv: simulated results of language models, and of a lenient judge."""

from pathlib import Path

import numpy as np
import pandas as pd

PASSAGES, QUESTIONS_EACH, ANSWERS = 60, 4, 5
REPLIES, LABELS = 1000, 150

rng = np.random.default_rng(0)
question = np.repeat(np.arange(PASSAGES * QUESTIONS_EACH), ANSWERS)
passage = question // QUESTIONS_EACH
ease = rng.normal(0, 0.7, PASSAGES)[passage] + rng.normal(size=PASSAGES * QUESTIONS_EACH)[question]
answers = pd.DataFrame({"passage": passage + 1, "question": question + 1})
answers["answer"] = answers.groupby("question").cumcount() + 1
for model, skill in (("old", 0.3), ("new", 0.4)):
    knack = rng.normal(0, 0.7, PASSAGES * QUESTIONS_EACH)[question]
    answers[model] = (skill + ease + knack + rng.normal(size=len(question)) > 0).astype(int)
answers.to_csv(Path(__file__).with_name("answers.csv"), index=False)

is_good = rng.random(REPLIES) < 0.6
graded = pd.DataFrame({"judge": rng.random(REPLIES) < np.where(is_good, 0.98, 0.25), "human": is_good}).astype("Int64")
graded.loc[rng.permutation(REPLIES)[LABELS:], "human"] = pd.NA
graded.to_csv(Path(__file__).with_name("graded.csv"), index=False)
