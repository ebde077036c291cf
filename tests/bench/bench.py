"""Times each job on Bucketscope and on its peers, in turn, and prints the ratios as Markdown."""

import argparse
import math
import os
import shutil
import statistics
import sys
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from engines import Bucketscope, Peer
from jobs import JOBS
from peers import DuckDB, Polars, PyArrow, Spark, started
from tables import Tables, shapes

OURS = "Bucketscope"
# A peer that is this many times slower than another in its first run is not run again.
HOPELESS = 1.5


def agree(left, right):
    """The same rows in any order. Sums of doubles may differ in their last digits."""

    def plain(rows):
        return sorted(
            tuple(value if isinstance(value, int | float) else str(value) for value in row)
            for row in rows
        )

    return len(left) == len(right) and all(
        math.isclose(a, b, rel_tol=1e-9) if isinstance(a, float) else a == b
        for one, other in zip(plain(left), plain(right), strict=True)
        for a, b in zip(one, other, strict=True)
    )


def answer_of(job, run, tables):
    if not job.writes:
        return job.compared(run.answer)
    with Peer() as judge:
        arguments = (tables.shape, tables.output, job.writes)
        return judge.time(partial(started, DuckDB), DuckDB.fingerprint, *arguments).answer


def settle(tables):
    """So that no run pays for writing out the files of the one before."""
    shutil.rmtree(tables.output, ignore_errors=True)
    os.sync()


def measure(job, tables, peers, repeats):
    """Each engine's runs. The engines take turns, so that noise falls on all of them alike."""
    arguments = (tables.shape, *job.inputs(tables), *([tables.output] if job.writes else []))
    with ExitStack() as processes:
        engines = {OURS: partial(job.ours, tables)}
        for peer in peers:
            if work := getattr(peer, job.name, None):
                process = processes.enter_context(Peer())
                engines[peer.__name__] = partial(
                    process.time, partial(started, peer), work, *arguments
                )
        runs = {name: [] for name in engines}
        expected = None
        for name, engine in engines.items():
            settle(tables)
            runs[name].append(engine())
            if len(engines) > 1:
                answer = answer_of(job, runs[name][0], tables)
                expected = answer if name == OURS else expected
                if not agree(answer, expected):
                    sys.exit(f"{job.title}: {name} gives {answer[:5]}, and we give {expected[:5]}")
        best = min((runs[name][0].seconds for name in engines if name != OURS), default=0)
        if best > 1:
            engines = {
                name: engine
                for name, engine in engines.items()
                if name == OURS or runs[name][0].seconds < HOPELESS * best
            }
        # Quick jobs are noisier, and more runs of them cost little.
        is_quick = runs[OURS][0].seconds < 0.5 and best < 0.5
        for _ in range(3 * repeats if is_quick else repeats - 1):
            for name, engine in engines.items():
                if job.writes:
                    settle(tables)
                runs[name].append(engine())
    settle(tables)
    return runs


def report_line(job, runs):
    seconds = {name: statistics.median(run.seconds for run in runs[name]) for name in runs}
    memory = {name: max(run.megabytes for run in runs[name]) for name in runs}
    ours = seconds.pop(OURS)
    cells = [job.title, f"{ours:.3g} s", f"{memory[OURS]:,} MB"]
    if seconds:
        fastest, *others = sorted(seconds, key=seconds.get)
        cells += [
            f"**{seconds[fastest] / ours:.2f}**",
            f"{job.target:g}",
            # Spark's work is done by a JVM, whose memory this process does not see.
            f"{fastest} {seconds[fastest]:.3g} s"
            + ("" if fastest == "Spark" else f", {memory[fastest]:,} MB"),
            ", ".join(f"{name} {seconds[name]:.3g} s" for name in others),
        ]
    return "| " + " | ".join(cells) + " |"


def positive(text):
    if int(text) < 1:
        raise ValueError
    return int(text)


def parse_arguments():
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    add = parser.add_argument
    add("program", help=argparse.SUPPRESS)
    jobs = [job.name for job in JOBS]
    add("--job", nargs="+", choices=jobs, metavar="JOB", help=f"all, or some of {', '.join(jobs)}")
    add("--shape", nargs="+", choices=[shape.name for shape in shapes(0, 0)], help="all, or some")
    add("--rows", type=positive, default=20_000_000, help="of each shape but small (%(default)s)")
    add("--seed", type=positive, default=1, help="picks the data (%(default)s)")
    add("--repeats", type=positive, default=3, help="runs of a slow job (%(default)s)")
    add("--spark", action="store_true", help="time Spark too")
    add("--alone", action="store_true", help="time no peer")
    parser.epilog = "`./run bench window` times the window."
    return parser.parse_args()


def main():
    options = parse_arguments()
    peers = [] if options.alone else [DuckDB, Polars, PyArrow, *([Spark] if options.spark else [])]
    titles = ["Job", "Ours", "Peak"]
    titles += ["Ratio", "Target", "Fastest peer", "Others"] if peers else []
    ours = Bucketscope(Path(options.program).resolve())
    for shape in shapes(options.rows, options.seed):
        if options.shape and shape.name not in options.shape:
            continue
        print(f"\n### {shape.name}: {shape.rows:,} rows in {shape.buckets:,} buckets\n")
        print("| " + " | ".join(titles) + " |\n" + "|---" * len(titles) + "|", flush=True)
        with tempfile.TemporaryDirectory(prefix="bucketscope-bench-") as folder:
            tables = Tables(shape, Path(folder), ours)
            for job in JOBS:
                if not options.job or job.name in options.job:
                    runs = measure(job, tables, peers, options.repeats)
                    print(report_line(job, runs), flush=True)


if __name__ == "__main__":
    main()
