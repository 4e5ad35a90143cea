"""Fitting's findings, in the catalogue's words."""

from reportgen.results import Note
from reportgen.results.context import Severity
from reportgen.wording.sentences import Slot, sentence


def note(code: str, severity: Severity, /, **slots: Slot) -> Note:
    title, text, next_step = (sentence(f"fitting.{code}.{part}", **slots) for part in ("title", "text", "next"))
    return Note(code, title, text, next_step, severity)
