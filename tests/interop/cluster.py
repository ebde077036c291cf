"""Registers our tables on a real server, and compares its answers through beeline with ours."""

import argparse
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from servers import server

MARKER = "next query"
SCHEMES = {"hive1": "1", "hive2": "2", "spark": "spark"}
KEYS = {
    "yes": "id % 3 = 0",
    "tiny": "CAST(id * 7 AS TINYINT)",
    "small": "CAST(id * 997 AS SMALLINT)",
    "k": "id * 1000003 - 99999999",
    "big": "(id - 150) * 30744573456182586",
    "f": "CAST((id - 150) / 7 AS FLOAT)",
    "x": "(id - 150) / 7 * pow(10, id % 40 - 20)",
    "s": "concat(substr('naïve 東京 😀 text', 1, id % 17), IF(id % 2 = 0, '', CAST(id AS STRING)))",
    "v": "CAST(concat('é', id) AS VARCHAR(9))",
    "c": "CAST(concat('c', id) AS CHAR(6))",
    "day": "date_add(DATE '1969-06-01', id * 31)",
    "amount": "CAST((id - 150) * (id - 150) * (id - 150) * 12345.25 AS DECIMAL(18,3))",
    "moment": "CAST((id - 100) * 9876543.125 AS TIMESTAMP)",
}
NULLABLE = ", ".join(f"IF(id % 23 = 5, NULL, {sql}) AS {name}" for name, sql in KEYS.items())
SOURCE = f"""
    CREATE TABLE source STORED AS PARQUET AS
    SELECT id, {NULLABLE}, array('east', 'a/b', 'São Paulo')[id % 3] AS p
    FROM (SELECT posexplode(split(space(299), ' ')) AS (id, blank)) t;
"""
# What beeline alone would drop, confuse or act on.
AWKWARD = r"""
    SELECT 'a\nb\r\tc' AS s, 'NULL' AS n, CAST(NULL AS STRING) AS z, '' AS e, ' "q" \\ ;--😀' AS q,
        unhex('00FF0A') AS b, CAST('NaN' AS DOUBLE) AS nan, CAST(0.1 AS FLOAT) AS f,
        CAST('0.00000001' AS DECIMAL(38,10)) AS d, named_struct('a', 'x\ny', 'b', 1) AS st,
        CAST('2025-11-02 01:30:00.123456' AS TIMESTAMP) AS t
"""
NESTED = r"""
    SELECT array('', 'NULL', NULL, '[,]') AS a, map(1, array(named_struct('x', 1.5)), 2, NULL) AS m
"""


class Comparison:
    def __init__(self, cli: str, url: str, warehouse: Path) -> None:
        self.cli, self.url, self.warehouse = cli, url, warehouse
        self.checks = self.failures = 0

    def call(self, *arguments: str) -> str:
        result = subprocess.run([self.cli, *arguments], capture_output=True, text=True)
        if result.returncode != 0:
            sys.exit(f"{arguments[0]} failed: {result.stderr[-2000:]}")
        return result.stdout

    def arguments(self, script: str, there: bool) -> list[str]:
        on = ["--on", self.url] if there else []
        return ["sql", "-w", str(self.warehouse), "--format", "jsonl", "-e", script, *on]

    def answers(self, queries: list[str], there: bool, set_up: str = "") -> list[list[str]]:
        script = set_up + "".join(f"SELECT '{MARKER}' AS m; {query};\n" for query in queries)
        output = self.call(*self.arguments(script, there))
        return [part.split("\n")[:-1] for part in output.split(f'{{"m":"{MARKER}"}}\n')[1:]]

    def expect(self, what: str, holds: bool, detail: object = "") -> None:
        self.checks += 1
        if not holds:
            self.failures += 1
            print(f"FAILED: {what}\n  {str(detail)[:1500]}")

    def same_rows(self, queries: list[str], set_up: str = "") -> None:
        pairs = zip(self.answers(queries, False), self.answers(queries, True, set_up), strict=True)
        for query, (here, there) in zip(queries, pairs, strict=True):
            if "ORDER BY" not in query:
                here, there = sorted(here), sorted(there)
            odd = sorted(set(here) - set(there))[:2], sorted(set(there) - set(here))[:2]
            self.expect(query, here == there and here != [], odd)

    def refuses(self, script: str, message: str) -> None:
        result = subprocess.run(
            [self.cli, *self.arguments(script, True)], capture_output=True, text=True
        )
        self.expect(script, result.returncode == 1 and message in result.stderr, result.stderr)

    def write_tables(self, engine: str, formats: dict[str, list[str]]) -> list[str]:
        """A partitioned table for each hash and format, which the server then gets to know."""
        self.call(*self.arguments(SOURCE, False))
        described = self.call("sql", "-w", str(self.warehouse), "-e", "DESCRIBE source")
        columns = ", ".join(" ".join(line.split()[:2]) for line in described.splitlines()[:-1])
        tables, ddl = [], ""
        for scheme, stored in formats.items():
            for kind in stored:
                tables.append(table := f"{scheme}_{kind}")
                script = f"""
                    CREATE TABLE {table} ({columns}) PARTITIONED BY (p STRING)
                    CLUSTERED BY (k) SORTED BY (k) INTO 8 BUCKETS STORED AS {kind}
                    TBLPROPERTIES ('bucketing_version'='{SCHEMES[scheme]}');
                    INSERT INTO {table} SELECT * FROM source"""
                self.call(*self.arguments(script, False))
                if len(tables) == 1:
                    self.call("register", str(self.warehouse / table), "--on", self.url)
                else:
                    ddl += self.call("register", str(self.warehouse / table), "--for", engine)
        self.call(*self.arguments(ddl, True))
        return tables


def samples(table: str, keys: list[str]) -> list[str]:
    clauses = ["3 OUT OF 8", *(f"2 OUT OF 7 ON {key}" for key in keys), "1 OUT OF 3 ON s, big, p"]
    clauses = [clause.replace("2 OUT OF 7 ON yes", "1 OUT OF 2 ON yes") for clause in clauses]
    return [f"SELECT id FROM {table} TABLESAMPLE(BUCKET {clause})" for clause in clauses]


def check_spark_plans(comparison: Comparison) -> None:
    set_up = """
        SET spark.sql.autoBroadcastJoinThreshold=-1; SET spark.sql.adaptive.enabled=false;
        SET spark.sql.sources.bucketing.autoBucketedScan.enabled=false;
        SET spark.sql.maxMetadataStringLength=1000;
    """
    join = "SELECT a.id, b.s FROM spark_parquet a JOIN spark_orc b ON a.k = b.k"
    lookups = [f"SELECT id FROM spark_{kind} WHERE k = -92999978" for kind in ["parquet", "orc"]]
    explained = comparison.answers([f"EXPLAIN {q}" for q in [join, *lookups]], True, set_up)
    plan, *scans = [json.loads(lines[0])["plan"] for lines in explained]
    comparison.expect("a join with no Exchange", "Join" in plan and "Exchange" not in plan, plan)
    comparison.expect("both sides bucketed", plan.count("Bucketed: true") == 2, plan)
    for scan in scans:
        comparison.expect("one bucket read", "SelectedBucketsCount: 1 out of 8" in scan, scan)
    comparison.same_rows([join, *lookups], set_up)


def check_the_servers_definitions(comparison: Comparison, tables: list[str]) -> None:
    """With no warehouse here, a sample goes by SHOW CREATE TABLE."""
    for table in tables:
        query = f"SELECT id FROM {table} TABLESAMPLE(BUCKET 3 OUT OF 8) ORDER BY id"
        there = comparison.call("sql", "--format", "jsonl", "--on", comparison.url, "-e", query)
        comparison.expect(query, there == comparison.call(*comparison.arguments(query, False)))


def check_cancel(comparison: Comparison, log: Path) -> None:
    """The password is in no process's arguments, and Ctrl-C stops the job on the server."""
    query = "SELECT sum(length(sha2(CAST(id AS STRING), 256))) FROM range(100000000000)"
    before = len(log.read_text())
    url = comparison.url + ";password=hush-hush"
    process = subprocess.Popen(
        [comparison.cli, "sql", "--on", url, "-e", query], stderr=subprocess.PIPE, text=True
    )

    def comes_to_log(pattern: str) -> bool:
        deadline = time.monotonic() + 90
        while not re.search(pattern, log.read_text()[before:], re.DOTALL):
            if time.monotonic() > deadline:
                return False
            time.sleep(0.2)
        return True

    comparison.expect("the job starts", comes_to_log(r"concat\('row'.*Running task"))
    listed = subprocess.run(["ps", "-eww", "-o", "args"], capture_output=True, text=True).stdout
    comparison.expect("no password", "BeeLine" in listed and "hush-hush" not in listed)
    process.send_signal(signal.SIGINT)
    comparison.expect("a cancel is told", "Cancelled" in process.communicate()[1])
    comparison.expect("the server stops", comes_to_log(r"Executor (interrupted and )?killed task"))


def check_spark(comparison: Comparison, folder: Path, window_tests: str | None) -> None:
    every = ["textfile", "parquet", "orc"]
    tables = comparison.write_tables("spark", {"hive1": every, "hive2": ["orc"], "spark": every})
    queries = [f"SELECT * FROM {table}" for table in tables]
    queries += samples("hive1_parquet", list(KEYS)) + samples("spark_parquet", list(KEYS))
    queries += samples("hive2_orc", [key for key in KEYS if key != "moment"])
    comparison.same_rows([*queries, AWKWARD, NESTED, "SELECT id FROM hive1_orc ORDER BY x, id"])
    check_spark_plans(comparison)
    check_the_servers_definitions(comparison, ["hive1_parquet", "hive2_orc", "spark_orc"])
    comparison.refuses("SELECT * FROM absent", "TABLE_OR_VIEW_NOT_FOUND")
    comparison.refuses("INSERT OVERWRITE spark_orc SELECT * FROM hive1_orc", "with no undo")
    comparison.refuses("SELECT INTERVAL 1 DAY", "without loss")
    check_cancel(comparison, folder / "server.log")
    if window_tests:
        variables = {"BUCKETSCOPE_TEST_CLUSTER": comparison.url, "QT_QPA_PLATFORM": "offscreen"}
        result = subprocess.run(
            [window_tests, "RemoteTest", "theFormTakesTheSameRowsOnARealServer"],
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )
        comparison.expect(
            "the window's forms", "3 passed, 0 failed" in result.stdout, result.stdout
        )


def check_hive(comparison: Comparison) -> None:
    comparison.write_tables("hive", {"hive1": ["textfile"], "spark": ["textfile"]})
    queries = ["SELECT * FROM hive1_textfile", "SELECT * FROM spark_textfile", AWKWARD]
    queries += samples("hive1_textfile", ["s", "amount"])
    queries += ["WITH a AS (SELECT id, x FROM hive1_textfile) SELECT id, x FROM a ORDER BY x, id"]
    comparison.same_rows(queries)
    check_the_servers_definitions(comparison, ["hive1_textfile"])
    comparison.refuses("SELECT * FROM absent", "Table not found")
    comparison.refuses("INSERT INTO hive1_textfile SELECT * FROM spark_textfile", "with no undo")
    comparison.refuses("SELECT array(1) AS a", "without loss")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=["spark", "hive"])
    parser.add_argument("cli")
    parser.add_argument("--window-tests", help="the binary of the window's tests")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="with space ") as scratch:
        folder = Path(scratch)
        with server(options.engine, folder) as url:
            comparison = Comparison(options.cli, url, folder / "ours")
            if options.engine == "spark":
                check_spark(comparison, folder, options.window_tests)
            else:
                check_hive(comparison)
    passed = comparison.checks - comparison.failures
    print(f"Through beeline, {passed} of {comparison.checks} checks pass on {options.engine}")
    sys.exit(1 if comparison.failures else 0)


if __name__ == "__main__":
    main()
