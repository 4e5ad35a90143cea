"""The words of a journal, for the paper kit's text, tables and figures."""

from reportgen.wording.sentences import Slot, entries
from reportgen.wording.vocabulary import Vocabulary


class JournalVocabulary(Vocabulary):
    """The report's words, but with the terms that reviewers know in place of its plainer ones."""

    def __call__(self, key: str, /, **slots: Slot) -> str:
        formal = f"journal.instead_of.{key.replace('.', '_')}"
        return super().__call__(formal if formal in entries() else key, **slots)

    def metric(self, key: str) -> str:
        record, formal = self.record(key), f"journal.metric.{key}"
        is_clinical = self.results.words.terms == "clinical" and record.clinical_label
        return super().metric(key) if is_clinical or record.is_own or formal not in entries() else self(formal)
