"""Chooses combinations so that each flag is tried alone, and then with every other flag of its command."""

import random
import re
import tempfile
import traceback
from collections import Counter
from itertools import combinations
from pathlib import Path

import reportgen
from reportgen.arguments import flag
from reportgen.inference.methods import base_method, interval_keys
from tests.combinations import checks
from tests.combinations.inputs import SHAPE_THE_FILES, report_of
from tests.combinations.values import COMPANIONS, KINDS, SAVING, WORDING, values_for

# Each of these costs one more analysis, to see what happens without it.
_MOST_ANALYSED = 10
_NEEDS_NO_ANALYSIS = WORDING | SAVING
_KIT_EVERY = 3


class Sweep:
    def __init__(self, seed, tell=lambda line: None):
        self.counts, self.faults, self.intervals = Counter(), [], Counter()
        self._chance, self._tell, self._kept = random.Random(seed), tell, {}
        #: For each kind, the flags or pairs of flags that it refuses.
        self._refused = {kind: set() for kind in KINDS}

    def alone(self, kind):
        for name, values in values_for(kind).items():
            refusals = [self.check(kind, {name: value}) for value in values]
            if all(refusals) and (name not in COMPANIONS or self.check(kind, self._with(kind, {}, name))):
                self._refused[kind].add(frozenset([name]))

    def in_pairs(self, command):
        """Yields after each combination, with the number of pairs that are left."""
        names = {kind: list(values_for(kind)) for kind in KINDS if kind.startswith(command)}
        left = {frozenset(pair) for kind in names for pair in combinations(self._taken(kind, names[kind]), 2)}
        while left:
            pair = self._chance.choice(sorted(map(sorted, left)))
            kind = self._chance.choice([kind for kind in names if len(self._taken(kind, pair)) == 2])
            flags = self._with(kind, self._with(kind, {}, pair[0]), pair[1])
            core, flags = set(flags), self._grown(kind, flags, self._taken(kind, names[kind]), left)
            while (refusal := self.check(kind, flags, in_full=True)) and (spare := [n for n in flags if n not in core]):
                blamed = [name for name in flags if re.search(rf"{flag(name)}(?![\w-])", refusal)]
                if len(blamed) == 2 and blamed[1] not in COMPANIONS.get(blamed[0], ()):
                    self._refused[kind].add(frozenset(blamed))
                dropped = ([name for name in blamed if name in spare] or spare)[-1]
                flags = {n: v for n, v in flags.items() if n in core or dropped not in (n, *COMPANIONS.get(n, ()))}
                if set(blamed) >= set(pair):
                    flags = {name: flags[name] for name in flags if name in core}
            if refusal:
                self._refused[kind].add(frozenset(pair))
            left -= set(map(frozenset, combinations(flags, 2)))
            yield len(left)

    def _taken(self, kind, names):
        return [name for name in names if name in values_for(kind) and frozenset([name]) not in self._refused[kind]]

    def _with(self, kind, flags, name):
        values = values_for(kind)
        wanted = [each for each in (name, *COMPANIONS.get(name, ())) if each in values and each not in flags]
        return flags | {each: self._chance.choice(values[each]) for each in wanted}

    def _grown(self, kind, flags, names, left):
        """Adds whichever flag makes the most pairs that are still untried, again and again."""
        while True:
            is_full = len(flags.keys() - _NEEDS_NO_ANALYSIS) >= _MOST_ANALYSED
            gains = {
                name: sum(frozenset([name, other]) in left for other in flags)
                for name in self._chance.sample(names, len(names))
                if name not in flags and (name in _NEEDS_NO_ANALYSIS or not is_full)
                if not any(frozenset([name, other]) in self._refused[kind] for other in flags)
            }
            if not any(gains.values()):
                return flags
            flags = self._with(kind, flags, max(gains, key=gains.get))

    def check(self, kind, flags, in_full=False):
        """Records the faults of one combination. Returns the message if it is refused."""
        self.counts["run"] += 1
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            try:
                try:
                    report = self._run(kind, flags, folder, None)
                except reportgen.InputError as error:
                    self.counts["refused"] += 1
                    self._tell(f"refused: {kind} {_shown(flags)}: {error}")
                    self._record(kind, flags, checks.unfilled(str(error).replace("{class}", ""), "the refusal"))
                    return str(error)
                self.counts["accepted"] += 1
                self._record(kind, flags, checks.unsound_results(report, folder))
                if in_full:
                    self._record(kind, flags, self._unsound_documents(kind, flags, report, folder))
                self._record(kind, flags, checks.ignored_flags(kind, flags, report, folder, self._run))
                if in_full and "interval" in values_for(kind):
                    self._with_another_interval(kind, flags, report, folder)
            except Exception:
                self._record(kind, flags, [traceback.format_exc(limit=-4)])
        return None

    def _unsound_documents(self, kind, flags, report, folder):
        saving = {name: value for name, value in flags.items() if name in SAVING and name != "summary"}
        self.counts["rendered in full"] += 1
        yield from checks.unfilled(checks.words_of(checks.page_of(report, folder, **saving)), "the page")
        if self.counts["rendered in full"] % _KIT_EVERY == 1 and not report.results.plan:
            self.counts["paper kits and summaries"] += 1
            yield from checks.unsound_kit(report)
            yield from checks.unfilled(checks.words_of(checks.page_of(report, folder, summary=True)), "the summary")
        if flags.keys() & WORDING:
            again = checks.reworded(kind, flags, folder, self._run)
            if checks.substance(again) != checks.substance(report) or again.results.words != report.results.words:
                yield "render words the results differently"

    def _with_another_interval(self, kind, flags, report, folder):
        """Most methods suit few results, so the least tried of those that these results list is chosen."""
        records = (*report.results.estimates, *report.results.fold_summaries)
        listed = {base_method(key) for record in records for key in record.intervals}
        for method in sorted(sorted(listed & set(interval_keys())), key=self.intervals.__getitem__)[:1]:
            self.intervals[method] += 1
            self.counts["run"] += 1
            flags = flags | {"interval": method}
            try:
                chosen = self._run(kind, flags, folder, None)
            except reportgen.InputError as error:
                self.counts["refused"] += 1
                self._tell(f"refused: {kind} {_shown(flags)}: {error}")
                return
            self.counts["accepted"] += 1
            self._record(kind, flags, checks.unsound_results(chosen, folder))
            if method not in {base_method(each.method) for each in chosen.results.estimates if each.method}:
                self._record(kind, flags, ["--interval is ignored"])

    def _run(self, kind, flags, folder, without):
        """Runs that are asked for again and again are kept: those with no flags, and the latest with no wording."""
        is_bare = set(flags) <= {without} and without not in SHAPE_THE_FILES
        if is_bare:
            flags, without = {}, None
        key = kind if is_bare else "latest"
        if self._kept.get(key, [None])[0] == (kind, flags, without):
            return self._kept[key][1]
        self.counts["analyses"] += 1
        report = report_of(kind, flags, folder, without)
        if without is None and not flags.keys() & WORDING:
            self._kept[key] = (kind, flags, without), report
        return report

    def _record(self, kind, flags, faults):
        for fault in faults:
            self.faults.append(f"{fault} [{kind} {_shown(flags)}]")
            self._tell(f"FAULT: {self.faults[-1]}")


def _shown(flags):
    return re.sub(r" at 0x\w+", "", repr(flags))
