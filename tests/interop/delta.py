"""Has delta-rs read, extend and optimise Delta tables that Bucketscope wrote, and the reverse."""

import argparse
import json
import subprocess
import sys
import tempfile
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from pathlib import Path
from random import Random

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import CommitProperties, DeltaTable, QueryBuilder, write_deltalake

INSTANT = pa.timestamp("us", "UTC")
SCHEMA = pa.schema(
    {
        "id": pa.int64(),
        "place": pa.string(),
        "x": pa.int32(),
        "y": pa.int16(),
        "ratio": pa.float64(),
        "price": pa.decimal128(28, 2),
        "url": pa.string(),
        "day": pa.date32(),
        "at": INSTANT,
        "shift": INSTANT,
        "flag": pa.bool_(),
        "raw": pa.binary(),
        "tags": pa.list_(pa.string()),
        "visit": pa.struct({"n": pa.int32(), "seen": INSTANT}),
        "counts": pa.map_(pa.string(), pa.int32()),
    }
)
START = datetime(2025, 1, 31, tzinfo=UTC)
PREFIX = "https://example.com/a/rather/long/shared/prefix/"
FILTERS = [
    "x < 100000",
    "y BETWEEN 10 AND 500",
    "x IS NULL",
    "price > CAST('99000000000000000000.25' AS DECIMAL(28,2))",
    f"url >= '{PREFIX}9'",
    "day = DATE '2025-02-03'",
    "place = 'a/b%c d+é'",
]


def make_rows(random: Random, first: int, count: int) -> pa.Table:
    def row(number: int) -> dict:
        moment = START + timedelta(microseconds=random.randrange(10**12))
        values = {
            "place": random.choice(["north", "a/b%c d+é"]),
            "x": random.randrange(2_000_000),
            "y": random.randrange(-25_000, 25_000),
            "ratio": float("nan") if number % 997 == 0 else random.uniform(-1, 1),
            "price": Decimal(random.randrange(-(10**22), 10**22)).scaleb(-2),
            "url": f"{PREFIX}{random.randrange(10**40)}",
            "day": date(2025, 1, 1) + timedelta(random.randrange(99)),
            "at": datetime.max.replace(tzinfo=UTC) if number % 991 == 0 else moment,
            "shift": START + timedelta(microseconds=random.choice([0, 500])),
            "flag": random.random() < 0.5,
            "raw": random.randbytes(3),
            "tags": ["a", None][: random.randrange(3)],
            "visit": {"n": number, "seen": moment},
            "counts": [("k", number)],
        }
        return {"id": number} | {k: v for k, v in values.items() if random.random() > 0.05}

    return pa.Table.from_pylist([row(first + i) for i in range(count)], SCHEMA)


def texts(table: pa.Table) -> list[str]:
    """The rows in a form in which NaN equals NaN."""
    return [repr(row) for row in table.cast(SCHEMA).sort_by("id").to_pylist()]


class Comparison:
    def __init__(self, cli: str, folder: Path):
        self.cli = cli
        self.folder = folder
        self.passed = self.failed = 0

    def ours(self, script: str, *options: str) -> str:
        command = [self.cli, "sql", "-w", str(self.folder / "ours"), "-e", script, *options]
        result = subprocess.run(command, capture_output=True, text=True)
        if result.returncode != 0:
            sys.exit(f"Bucketscope failed on {script}\n{result.stderr}")
        return result.stdout

    def load(self, statement: str, rows: pa.Table) -> None:
        source = self.folder / "source.parquet"
        pq.write_table(rows, source)
        self.ours(f"{statement} SELECT * FROM source", "-t", f"source={source}")

    def expect(self, what: str, found: list, wanted: list) -> None:
        if found == wanted:
            self.passed += 1
            return
        self.failed += 1
        first = next(((a, b) for a, b in zip(found, wanted, strict=False) if a != b), None)
        print(f"{what}: {len(found)} rows, not {len(wanted)}; first difference: {first}")

    def both_read(self, step: str, name: str, rows: pa.Table) -> None:
        table = DeltaTable(self.folder / "ours" / name)
        engine = QueryBuilder().register(name, table)

        def theirs(query: str) -> pa.Table:
            return pa.table(engine.execute(query).read_all())

        self.expect(
            f"{step}, read by delta-rs", texts(theirs(f"SELECT * FROM {name}")), texts(rows)
        )
        copy = self.folder / "copy.parquet"
        copy.unlink(missing_ok=True)
        self.ours(f"SELECT * FROM {name}", "--format", "parquet", "-o", str(copy))
        exported = pq.read_table(copy, coerce_int96_timestamp_unit="us")
        self.expect(f"{step}, read by us", texts(exported), texts(rows))
        # Both engines skip files here, by the statistics of whichever wrote them.
        for condition in FILTERS:
            query = f"SELECT id FROM {name} WHERE {condition} ORDER BY id"
            wanted = self.ours(f"SET bucketscope.shortcuts=false; {query}").split()
            self.expect(f"{step}, {condition}, by us", self.ours(query).split(), wanted)
            found = [str(number) for number in theirs(query)["id"].to_pylist()]
            self.expect(f"{step}, {condition}, by delta-rs", found, wanted)
        command = [self.cli, "check", str(self.folder / "ours" / name), "--json"]
        check = json.loads(subprocess.run(command, capture_output=True, text=True).stdout)
        errors = [finding for finding in check["findings"] if finding["severity"] == "error"]
        self.expect(f"{step}, checked", errors, [])

    def take_turns(self, random: Random, name: str, clauses: str) -> None:
        path = self.folder / "ours" / name
        parts = [make_rows(random, 2000 * i, 2000) for i in range(4)]
        size = "TBLPROPERTIES ('delta.targetFileSize'='30000')"
        self.load(f"CREATE TABLE {name} USING DELTA {clauses} {size} AS", parts[0])
        self.load(f"INSERT INTO {name}", parts[1])
        self.both_read("Written by us", name, pa.concat_tables(parts[:2]))
        self.ours(f"OPTIMIZE {name} ZORDER BY (x, y)")
        self.both_read("Z-ordered by us", name, pa.concat_tables(parts[:2]))

        write_deltalake(path, parts[2], mode="append")
        self.both_read("Extended by delta-rs", name, pa.concat_tables(parts[:3]))
        DeltaTable(path).create_checkpoint()
        for commit in sorted(path.glob("_delta_log/*.json"))[:-1]:
            commit.unlink()
        self.load(f"INSERT INTO {name}", parts[3])
        self.ours(f"OPTIMIZE {name}; OPTIMIZE {name} ZORDER BY (url, price, at)")
        self.both_read("Optimised after a checkpoint", name, pa.concat_tables(parts))

        DeltaTable(path).delete("id < 2000")
        DeltaTable(path).optimize.z_order(["x", "y"])
        self.ours(
            "SET spark.databricks.delta.retentionDurationCheck.enabled=false;"
            f"VACUUM {name} RETAIN 0 HOURS"
        )
        self.both_read("Optimised by delta-rs, and vacuumed", name, pa.concat_tables(parts[1:]))
        self.expect(
            "Files left", [len(list(path.rglob("part-*")))], [len(DeltaTable(path).file_uris())]
        )

    def race(self) -> None:
        """Appends by both at once."""
        self.ours("CREATE TABLE raced (n BIGINT) USING DELTA")
        script = "".join(f"INSERT INTO raced VALUES ({n});" for n in range(200))
        command = [self.cli, "sql", "-w", str(self.folder / "ours"), "-e", script]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL):
            for n in range(200, 220):
                patient = CommitProperties(max_commit_retries=1000)
                rows = pa.table({"n": [n]})
                write_deltalake(
                    self.folder / "ours/raced", rows, mode="append", commit_properties=patient
                )
        found = self.ours("SELECT n FROM raced ORDER BY n").split()
        self.expect("Racing appends", found, [str(n) for n in range(220)])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli", help="the path of bucketscope-cli")
    parser.add_argument("--seed", type=int, default=1)
    options, _ = parser.parse_known_args()
    random = Random(options.seed)
    with tempfile.TemporaryDirectory() as name:
        comparison = Comparison(options.cli, Path(name))
        comparison.take_turns(random, "plain", "")
        comparison.take_turns(random, "parted", "PARTITIONED BY (place, shift)")
        comparison.race()
    print(f"{comparison.passed} passed, {comparison.failed} failed")
    return 1 if comparison.failed else 0


if __name__ == "__main__":
    sys.exit(main())
