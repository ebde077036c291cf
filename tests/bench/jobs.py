"""The jobs: what the peers are given, what Bucketscope runs, and how the answers are compared."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace

from engines import Run
from peers import ADVISED_KEYS, SAMPLE_ROWS
from tables import TEXT, Tables

TOTALS = "SELECT country, sum(amount) FROM {} GROUP BY country"


@dataclass
class Job:
    name: str  # Also that of the peers' method.
    title: str
    target: float
    inputs: Callable[[Tables], tuple]
    ours: Callable[[Tables], Run]
    writes: str | None = None  # How to read the files that are its answer.
    compared: Callable = lambda rows: rows


def query(script):
    return lambda tables: tables.sql(script)


def writing(layout):
    def run(tables):
        clauses = layout.format(clustered=tables.clustered, buckets=tables.shape.buckets)
        tables.sql(f"CREATE TABLE written ({tables.columns}) {clauses}")
        return moved_out(tables, tables.sql("INSERT INTO written SELECT * FROM raw"))

    return run


def moved_out(tables, run):
    (tables.warehouse / "written").rename(tables.output)
    return run


def import_csv(tables):
    layout = ["--cluster-by", "customer", "--buckets", tables.shape.buckets]
    run = tables.ours.command(
        "import", tables.quoted_csv, "-w", tables.warehouse, "--table", "written", *layout
    )
    return moved_out(tables, run)


def export(tables):
    tables.output.mkdir()
    return tables.ours.command(
        "sql", "-w", tables.warehouse, "-e", "SELECT * FROM sales", "-o", tables.output / "rows.csv"
    )


def optimize(tables):
    tables.sql(
        "CREATE TABLE written USING DELTA TBLPROPERTIES ('delta.targetFileSize'='16777216') "
        "AS SELECT * FROM sales"
    )
    replaced = list((tables.warehouse / "written").glob("*.parquet"))
    run = tables.sql("OPTIMIZE written ZORDER BY (customer, product)")
    for path in replaced:
        path.unlink()
    return moved_out(tables, run)


def reported(tables, read, *arguments):
    run = tables.ours.command(*arguments, "--json")
    return replace(run, answer=read(json.loads(run.answer)))


def rows_per_file(tables, folder):
    def read(report):
        return [(file["rows"],) for file in report["files"] if file["rows"] > 0]

    return reported(tables, read, "inspect", folder)


def check(tables):
    def read(report):
        return [(report["rows"], report["misplaced_rows"])]

    return reported(tables, read, "check", tables.foreign_parquet)


def what_if(tables):
    def read(report):
        return [
            (key, bucket, rows)
            for candidate in report["candidates"]
            for key in candidate["bucket_columns"]
            for bucket, rows in enumerate(candidate["rows_per_bucket"])
            if rows > 0 and tables.shape.columns[key] != "STRING"
        ]

    keys = [word for key in ADVISED_KEYS for word in ("--cluster-by", key)]
    layout = ["--buckets", tables.shape.buckets, "--hash", "hive1"]
    return reported(tables, read, "advise", tables.bucketed_text, *keys, *layout)


def some_key(tables):
    number = tables.shape.customers // 3
    return f"customer-{number}" if tables.shape.text_key else number


def text(tables):
    return (tables.text,)


def parquet(tables):
    return (tables.parquet,)


JOBS = [
    Job("write_text", "Text to bucketed text", 3, text, writing("{clustered} " + TEXT), "text"),
    Job(
        "write_parquet",
        "Text to bucketed Parquet",
        2,
        text,
        writing("{clustered} STORED AS PARQUET"),
        "parquet",
    ),
    Job("group_text", "GROUP BY over text", 2, text, query(TOTALS.format("raw"))),
    Job(
        "count_text",
        "Rows per file, text",
        1,
        lambda tables: (tables.foreign_text,),
        lambda tables: rows_per_file(tables, tables.foreign_text),
    ),
    Job(
        "count_parquet",
        "Rows per file, 365 Parquet partitions",
        2,
        lambda tables: (tables.foreign_days,),
        lambda tables: rows_per_file(tables, tables.foreign_days),
    ),
    Job(
        "sample",
        "Summary of a one-bucket sample",
        4,
        parquet,
        lambda tables: tables.sql(
            "SELECT country, count(*), sum(amount) FROM sales "
            f"TABLESAMPLE(BUCKET 3 OUT OF {tables.shape.buckets}) GROUP BY country"
        ),
    ),
    Job(
        "one_key",
        "One key's rows",
        2,
        lambda tables: (tables.parquet, some_key(tables)),
        lambda tables: tables.sql(f"SELECT * FROM sales WHERE customer = {some_key(tables)!r}"),
    ),
    Job(
        "group_key",
        "GROUP BY the bucket key",
        2,
        parquet,
        query(
            "SELECT count(*), max(total) FROM "
            "(SELECT customer, sum(amount) AS total FROM sales GROUP BY customer) totals"
        ),
    ),
    Job(
        "join",
        "Bucket join and sum",
        2,
        lambda tables: (tables.parquet, tables.customers),
        query(
            "SELECT tier, sum(amount) FROM sales s JOIN customers c ON s.customer = c.customer "
            "GROUP BY tier"
        ),
    ),
    Job("group_all", "GROUP BY over all Parquet", 1, parquet, query(TOTALS.format("sales"))),
    Job(
        "what_if",
        "What-if for 4 keys over text",
        3,
        lambda tables: (tables.bucketed_text / "0*",),
        what_if,
    ),
    Job("export", "Export all as CSV", 2, parquet, export, "csv"),
    Job(
        "import_csv",
        "Import a quoted CSV",
        1,
        lambda tables: (tables.quoted_csv,),
        import_csv,
        "parquet",
    ),
    Job(
        "write_sorted",
        "Text to sorted Parquet buckets",
        1,
        text,
        writing(
            "CLUSTERED BY (customer) SORTED BY (customer) INTO {buckets} BUCKETS STORED AS PARQUET"
        ),
        "parquet",
    ),
    Job("check", "Check every row's bucket", 1, lambda tables: (tables.foreign_parquet,), check),
    Job(
        "random",
        f"Exactly {SAMPLE_ROWS:,} random rows",
        1,
        parquet,
        query(
            f"SELECT * FROM sales DISTRIBUTE BY rand(70001) SORT BY rand(70000) LIMIT {SAMPLE_ROWS}"
        ),
        compared=lambda rows: [(len({row[0] for row in rows}),)],
    ),
    Job(
        "top",
        "ORDER BY with LIMIT",
        1,
        parquet,
        query("SELECT * FROM sales ORDER BY amount DESC, id LIMIT 10"),
    ),
    Job(
        "group_orc",
        "GROUP BY over all ORC",
        1,
        lambda tables: (tables.orc,),
        query(TOTALS.format("sales_orc")),
    ),
    Job("optimize", "OPTIMIZE ZORDER BY two columns", 1, parquet, optimize, "parquet"),
]
