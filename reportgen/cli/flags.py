"""Every flag, in the groups that commands share. A flag that is not given stays None, so defaults live in one place."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])
Flags = list[Callable[[Any], Any]]


def with_flags(*groups: Flags) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed([option for group in groups for option in group]):
            command = option(command)
        return command

    return decorate


def _flag(name: str, metavar: str | None, text: str, **settings: Any) -> Callable[[Any], Any]:
    return click.option(*name.split(), metavar=metavar, help=text, **settings)


def _choice(name: str, choices: str, text: str) -> Callable[[Any], Any]:
    return _flag(name, None, text, type=click.Choice(choices.split(), case_sensitive=False))


def _switch(name: str, text: str) -> Callable[[Any], Any]:
    return _flag(name, None, text, is_flag=True)


PREDICTIONS = [
    _flag("--truth", "COL", "The real outcome."),
    _flag("--pred", "COL", "A predicted label or number. Repeat for more models.", multiple=True),
    _flag(
        "--prob",
        "COL",
        "The positive class's probability or score, or a pattern such as 'p_{class}'. Repeatable.",
        multiple=True,
    ),
    _flag("--truth-file", "FILE", "A file of its own that holds the truth."),
    _flag("--test", "FILE", "Predictions for a test set. With several models' files, one for each.", multiple=True),
]
LAYOUT = [
    _flag("--model-column", "COL", "In a long file, the model that each row belongs to."),
    _flag("--fold", "COL", "The fold of each out-of-fold prediction."),
    _flag("--repeat", "COL", "The repeat, in repeated cross-validation."),
    _flag("--run", "COL", "The training run or seed that made each prediction."),
    _flag("--id", "COL", "Names each case, to join files or models by. Repeat for a key of several.", multiple=True),
    _choice("--files-are", "models folds", "What several files are."),
]
TASK = [
    _flag("--positive", "LABEL", "The class that counts as positive."),
    _flag(
        "--threshold", "P", "Positive when above it (0.5). One for all models, or one each.", multiple=True, type=float
    ),
    _choice("--task", "binary multiclass regression", "Needed only where the data leaves it open."),
    _flag("--gain", "COL", "What acting on each case gains."),
]
FITTING = [
    _flag("--target", "COL", "The column to predict.", required=True),
    _flag("--model", "NAME", "linear, knn, forest, boosting or package.module:name. Repeatable.", multiple=True),
    _flag("--drop", "COL", "A column that is not a feature. Repeatable.", multiple=True),
    _flag("--folds", "K", "The number of folds (5).", type=int),
    _flag("--repeats", "R", "How many times to split (1).", type=int),
    _flag("--test", "FILE", "A test set, scored after refitting on all the data."),
    _flag("--save-predictions", "FILE", "Write the out-of-fold predictions as CSV."),
    _flag("--jobs", "N", "Fits to run at once; -1 for every core.", type=int),
    _flag("--scheduler", "ADDRESS", "Send the fits to this Dask scheduler."),
]
VALUES = [
    _flag("--value", "COL", "The per-row number. Repeat to compare several.", multiple=True),
    _choice("--better", "higher lower", "Which side is better, if either."),
]
COUNTS = [
    _flag("--correct", "N", "Cases answered correctly.", type=int),
    _flag("--of", "N", "Cases in all.", type=int),
    _flag("--tp", "N", "True positives.", type=int),
    _flag("--fp", "N", "False positives.", type=int),
    _flag("--fn", "N", "False negatives.", type=int),
    _flag("--tn", "N", "True negatives.", type=int),
]
ROWS = [
    _flag("--weight", "COL", "Sampling weights, on any scale."),
    _flag("--cluster", "COL", "The patient, user or document that several rows share."),
    _flag("--time", "COL", "The date or number that puts rows in time order."),
    _flag("--by", "COL", "Subgroups; a:b crosses two columns. Repeatable.", multiple=True),
    _flag("--reference", "COL=LEVEL", "Measure gaps from this group, not from the rest. Repeatable.", multiple=True),
    _flag("--min-group", "N", "Pool groups of fewer cases.", type=int),
    _switch("--require-each", "Judge the requirements in every subgroup too."),
    _flag("--bounds", "LOW HIGH", "The known range of the target or value.", nargs=2, type=float),
    _switch("--drop-missing", "Leave out rows with a missing value, and say how many."),
]
FILES = [
    _flag("--sheet", "NAME", "The sheet of a workbook."),
    _flag("--encoding", "NAME", "The text encoding, when it is not recognised."),
    _flag("--separator", "CHAR", "The column separator, when it is not recognised."),
    _choice("--decimal", ". ,", "The decimal mark, when numbers leave it open."),
    _choice("--date-order", "day-first month-first", "How to read 03/04/2024."),
]
DECISIONS = [
    _flag("--cost-miss", "X", "What a missed positive costs.", type=float),
    _flag("--cost-false-alarm", "X", "What a false alarm costs.", type=float),
    _flag("--prevalence", "P", "The share of positives where the model will be used."),
]
ANALYSIS = [
    _flag("--metrics", "A,B", "Compute only these.", multiple=True),
    _flag("--primary", "METRIC", "The metric that decides a comparison."),
    _flag("--within", "METRIC=X", "How closely a metric must be known to count as solid. Repeatable.", multiple=True),
    _flag("--margin", "METRIC=X", "The smallest difference that matters. Repeatable.", multiple=True),
    _flag(
        "--require", "RULE", 'Such as "recall>=0.8". Exit status 1 unless shown to be met. Repeatable.', multiple=True
    ),
    _flag("--confidence", "LEVEL", "The level of every interval (0.95)."),
    _flag("--resamples", "N", "Bootstrap resamples (2000).", type=int),
    _flag("--seed", "N", "The random seed (0).", type=int),
]
WORDS = [
    _flag("--title", "TEXT", "The report's title."),
    _flag("--author", "TEXT", "Its author."),
    _flag("--name", "TEXT", "Each model's name, in order. Repeatable.", multiple=True),
    _flag("--label", "CLASS=TEXT", "A class's name, such as 1=ME2. Repeatable.", multiple=True),
    _flag("--unit", "NOUN", "What a row is, such as recording."),
    _flag("--cluster-unit", "NOUN", "What a cluster is, such as patient."),
    _choice("--terms", "plain clinical", "clinical says sensitivity and positive predictive value."),
]
OUTPUT = [
    _flag("-o --output", "PATH", "A folder (report), or one file: NAME.pdf, .html or .json."),
    _flag("--format", "LIST", "Any of html,pdf,json,paper (html,pdf,json).", multiple=True),
    _switch("--summary", "Write page one alone."),
    _choice("--page-size", "a4 letter", "The PDF's paper (a4)."),
    _flag("--templates", "DIR", "Templates that override the built-in ones."),
]
