"""Runs Bucketscope and the peers, each in a process of its own, and times them."""

import json
import multiprocessing
import os
import resource
import subprocess
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cached_property


@dataclass
class Run:
    seconds: float
    megabytes: int
    answer: object


class Bucketscope:
    def __init__(self, program):
        self.program = program

    def execute(self, *arguments):
        """A fresh process with an empty cache folder. Its answer is (stdout, stderr)."""
        with (
            tempfile.TemporaryDirectory() as cache,
            tempfile.TemporaryFile("w+") as out,
            tempfile.TemporaryFile("w+") as errors,
        ):
            environment = os.environ | {"XDG_CACHE_HOME": cache}
            start = time.perf_counter()
            process = subprocess.Popen(
                [self.program, *map(str, arguments)], stdout=out, stderr=errors, env=environment
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            out.seek(0)
            errors.seek(0)
            if status != 0:
                raise RuntimeError(f"{arguments} failed: {errors.read()}")
            return Run(seconds, usage.ru_maxrss // 1024, (out.read(), errors.read()))

    @cached_property
    def start_up(self):
        return min(self.execute("--version").seconds for _ in range(15))

    def command(self, *arguments):
        run = self.execute(*arguments)
        return Run(run.seconds - self.start_up, run.megabytes, run.answer[0])

    def sql(self, warehouse, script):
        run = self.execute("sql", "-w", warehouse, "--stats", "--format", "jsonl", "-e", script)
        out, errors = run.answer
        stats = [json.loads(line) for line in errors.splitlines() if line.startswith("{")]
        rows = [tuple(json.loads(line).values()) for line in out.splitlines()]
        return Run(sum(statement["seconds"] for statement in stats), run.megabytes, rows)


def timed(start, work, arguments):
    engine = start()
    begin = time.perf_counter()
    answer = work(engine, *arguments)
    seconds = time.perf_counter() - begin
    return Run(seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024, answer)


class Peer(ProcessPoolExecutor):
    """A process that stays up between runs, so that start-up is left out."""

    def __init__(self):
        super().__init__(1, multiprocessing.get_context("spawn"))

    def call(self, function, *arguments):
        return self.submit(function, *arguments).result()

    def time(self, start, work, *arguments):
        return self.call(timed, start, work, arguments)
