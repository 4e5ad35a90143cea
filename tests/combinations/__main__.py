"""The whole sweep: `python -m tests.combinations [--seed N] [COMMAND ...]`. It prints each refusal and fault."""

import argparse
import sys
import time
import warnings
from functools import partial

from tests.combinations.sweep import Sweep
from tests.combinations.values import KINDS

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("commands", nargs="*", default=list(dict.fromkeys(kind.split()[0] for kind in KINDS)))
parser.add_argument("--seed", type=int, default=0)
arguments = parser.parse_args()
warnings.simplefilter("error", RuntimeWarning)

tell = partial(print, flush=True)
sweep = Sweep(arguments.seed, tell)
for command in arguments.commands:
    for kind in KINDS:
        if kind.startswith(command):
            sweep.alone(kind)
    for left in sweep.in_pairs(command):
        tell(f"{command}: {left} pairs left after {time.process_time():.0f} CPU seconds; {dict(sweep.counts)}")
tell(f"{dict(sweep.counts)}; {len(sweep.intervals)} methods for --interval; {len(sweep.faults)} faults")
sys.exit(bool(sweep.faults))
