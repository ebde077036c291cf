"""Runs the same queries on Bucketscope and on real Hive, and reports those that differ."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from queries import COLUMNS, Generator, rows

HIVE = Path(__file__).parent / "oracle" / "hive"
MARKER = "-- next query"
DATA_COLUMNS = COLUMNS.removesuffix(", p STRING")


def layout(key: str, buckets: int) -> str:
    return f"({DATA_COLUMNS}) PARTITIONED BY (p STRING) CLUSTERED BY ({key}) INTO {buckets} BUCKETS"


def answers(command: list[str], set_up: str, queries: list[str], script: Path) -> list[list[str]]:
    """Each query's rows, sorted."""
    script.write_text(set_up + "".join(f"SELECT '{MARKER}';\n{query};\n" for query in queries))
    result = subprocess.run([*command, "-f", str(script)], capture_output=True, text=True)
    parts = result.stdout.split(MARKER + "\n")[1:]
    if result.returncode != 0:
        failed = queries[len(parts) - 1] if parts else "the set-up"
        sys.exit(f"{command[0]} failed on {failed}\n{result.stderr[-2000:]}")
    return [sorted(part.splitlines()) for part in parts]


def count_differences(queries: list[str], ours: list[list[str]], hive: list[list[str]]) -> int:
    differences = 0
    for query, our_rows, hive_rows in zip(queries, ours, hive, strict=True):
        if our_rows != hive_rows:
            differences += 1
            print(f"{query}\n  only ours: {sorted(set(our_rows) - set(hive_rows))[:3]}")
            print(f"  only Hive: {sorted(set(hive_rows) - set(our_rows))[:3]}")
    return differences


def load(folder: Path, random: Random) -> str:
    script = "SET hive.exec.dynamic.partition.mode=nonstrict;\n"
    for table, count, buckets in [("a", 120, 4), ("b", 80, 8)]:
        (folder / f"{table}.tsv").write_text(rows(random, count))
        script += f"""
            CREATE TABLE raw_{table} ({COLUMNS}) ROW FORMAT DELIMITED FIELDS TERMINATED BY '\\t';
            LOAD DATA LOCAL INPATH '{folder / table}.tsv' INTO TABLE raw_{table};
            CREATE TABLE {table} {layout("k", buckets)};
            INSERT OVERWRITE TABLE {table} PARTITION (p) SELECT * FROM raw_{table};
        """
    return script


def samples_of_our_files(folder: Path) -> tuple[str, str, list[str]]:
    """Set-ups for us, who write the tables, and for Hive, which is pointed at them; and queries.

    Hive's aggregates read only the sampled bucket's file, so they prove where each row lies.
    """
    ours = hive = ""
    queries = []
    for number, key in enumerate(["k", "big", "s", "amount", "x", "day", "s, k"]):
        stored = ["TEXTFILE", "TEXTFILE", "PARQUET", "ORC"][number % 4]
        table = f"written_{number}"
        definition = f"TABLE {table} {layout(key, 4)} STORED AS {stored}"
        ours += f"CREATE {definition}; INSERT INTO {table} SELECT * FROM raw_a;\n"
        hive += f"CREATE EXTERNAL {definition} LOCATION '{folder / 'ours' / table}';\n"
        for value in ["east", "west", "a/b"]:
            hive += f"ALTER TABLE {table} ADD PARTITION (p = '{value}');\n"
        queries.append(f"SELECT * FROM {table}")
        for x, y in [(1, 4), (2, 4), (3, 4), (4, 4), (2, 2), (7, 8), (1, 3)]:
            sample = f"{table} TABLESAMPLE(BUCKET {x} OUT OF {y})"
            queries.append(f"SELECT id, p, count(*) FROM {sample} GROUP BY id, p")
    return ours, hive, queries


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli", help="the path of bucketscope-cli")
    parser.add_argument("--queries", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    random = Random(options.seed)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shared = load(folder, random)
        our_set_up, hive_set_up, queries = samples_of_our_files(folder)
        generator = Generator(random)
        queries += [generator.query() for _ in range(options.queries)]
        script = folder / "script.hql"
        cli = [options.cli, "sql", "-w", str(folder / "ours")]
        ours = answers(cli, shared + our_set_up, queries, script)
        oracle = [str(HIVE), "-w", str(folder / "hive")]
        hive = answers(oracle, shared + hive_set_up, queries, script)
    failed = count_differences(queries, ours, hive)
    print(f"{len(queries) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
