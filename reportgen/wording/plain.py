"""The words of page one, whose reader has no statistics."""

from reportgen.wording.focus import chosen_metric
from reportgen.wording.vocabulary import Vocabulary


class PlainVocabulary(Vocabulary):
    """The report's words, but "ROC AUC" moves from that measure's name to the end of its meaning."""

    def metric(self, key: str) -> str:
        return self("summary.ranking.name") if self._is_jargon(key) else super().metric(key)

    def meaning(self, key: str) -> str:
        if not self._is_jargon(key):
            return super().meaning(key)
        if not self.results.kind.has_positive:
            return self("summary.ranking.of_classes")
        return self("summary.ranking.meaning", positive=self.noun("positives", 1), negative=self.noun("negatives", 1))

    def _is_jargon(self, key: str) -> bool:
        """A reader who asked for the measure by name, or for clinical terms, will look for that name."""
        results = self.results
        asked = [chosen_metric(results), *(requirement.metric for requirement in results.requirements)]
        return key == "roc_auc" and key not in asked and results.words.terms != "clinical"
