"""The seeded data of one shape, and the tables made from it, each when it is first needed."""

import os
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from engines import Bucketscope, Peer

COUNTRIES = ["CA", "US", "UK", "DE", "IN", "FR", "JP", "BR"]
TEXT = "ROW FORMAT DELIMITED FIELDS TERMINATED BY ','"


@dataclass(frozen=True)
class Shape:
    name: str
    rows: int
    buckets: int = 32
    text_key: bool = False
    skewed: bool = False
    seed: int = 1

    @property
    def customers(self):
        return max(self.rows // 10, 1)

    @property
    def columns(self):
        return {
            "id": "BIGINT",
            "customer": "STRING" if self.text_key else "INT",
            "country": "STRING",
            "name": "STRING",
            "product": "INT",
            "amount": "DOUBLE",
            "day": "DATE",
        }

    def key(self, number):
        """The SQL for the key of the customer with that number."""
        return f"'customer-' || ({number})" if self.text_key else f"({number})::INT"

    def sales_query(self):
        def draw(column, below):
            return f"(hash(hash(i) + {self.seed * 100 + column}) % {below})::INT"

        customer = draw(0, self.customers)
        if self.skewed:
            customer = f"if({draw(6, 10)} < 3, 7, {customer})"
        return f"""
            SELECT i AS id, {self.key(customer)} AS customer,
                {COUNTRIES}[1 + {draw(1, len(COUNTRIES))}] AS country,
                'name_' || {draw(2, 100_000)} AS name, {draw(3, 5000)} AS product,
                {draw(4, 100_000)} / 100 AS amount, DATE '2025-01-01' + {draw(5, 365)} AS day
            FROM range({self.rows}) t(i)"""

    def customers_query(self):
        return f"""
            SELECT {self.key("i")} AS customer,
                ['gold', 'silver', 'bronze'][1 + (hash(i + {self.seed}) % 3)::INT] AS tier
            FROM range({self.customers}) t(i)"""


def shapes(rows, seed):
    return [
        Shape("plain", rows, seed=seed),
        Shape("string-key", rows, text_key=True, seed=seed),
        Shape("skewed", rows, skewed=True, seed=seed),
        Shape("7-buckets", rows, buckets=7, seed=seed),
        Shape("1024-buckets", rows, buckets=1024, seed=seed),
        Shape("small", 10_000, seed=seed),
    ]


def copy_out(query, path, options):
    import duckdb

    path.parent.mkdir(parents=True, exist_ok=True)
    duckdb.sql(f"SET enable_progress_bar=false; COPY ({query}) TO '{path}' ({options})")


class Tables:
    def __init__(self, shape: Shape, folder: Path, ours: Bucketscope):
        self.shape = shape
        self.folder = folder
        self.ours = ours
        self.warehouse = folder / "warehouse"
        self.output = folder / "output"
        self.columns = ", ".join(f"{name} {kind}" for name, kind in shape.columns.items())
        self.clustered = f"CLUSTERED BY (customer) INTO {shape.buckets} BUCKETS"

    def sql(self, script):
        return self.ours.sql(self.warehouse, script)

    def generate(self, query, path, options="HEADER false"):
        with Peer() as generator:
            generator.call(copy_out, query, path, options)
        return path

    def text_table(self, name, columns, query):
        path = self.generate(query, self.folder / name / "rows.csv")
        self.sql(f"CREATE EXTERNAL TABLE {name} ({columns}) {TEXT} LOCATION '{path.parent}'")
        return path

    def bucketed(self, name, storage):
        assert self.text.exists()
        self.sql(
            f"CREATE TABLE {name} ({self.columns}) {self.clustered} {storage};"
            f"INSERT INTO {name} SELECT * FROM raw"
        )
        return self.warehouse / name

    def foreign(self, table):
        """The same files with no definition or counts, as if another engine had written them."""
        copy = self.folder / f"foreign_{table.name}"
        shutil.copytree(table, copy, copy_function=os.link, ignore=shutil.ignore_patterns("[_.]*"))
        return copy

    @cached_property
    def text(self):
        return self.text_table("raw", self.columns, self.shape.sales_query())

    @cached_property
    def quoted_csv(self):
        return self.generate(self.shape.sales_query(), self.folder / "quoted.csv", "FORCE_QUOTE *")

    @cached_property
    def parquet(self):
        return self.bucketed("sales", "STORED AS PARQUET")

    @cached_property
    def orc(self):
        return self.bucketed("sales_orc", "STORED AS ORC")

    @cached_property
    def customers(self):
        columns = f"customer {self.shape.columns['customer']}, tier STRING"
        self.text_table("raw_customers", columns, self.shape.customers_query())
        self.sql(
            f"CREATE TABLE customers ({columns}) {self.clustered} STORED AS PARQUET;"
            "INSERT INTO customers SELECT * FROM raw_customers"
        )
        return self.warehouse / "customers"

    @cached_property
    def bucketed_text(self):
        return self.bucketed("sales_text", TEXT)

    @cached_property
    def foreign_text(self):
        return self.foreign(self.bucketed_text)

    @cached_property
    def foreign_parquet(self):
        return self.foreign(self.parquet)

    @cached_property
    def foreign_days(self):
        """365 partitions, of at most 32 buckets each."""
        assert self.text.exists()
        self.sql(
            f"CREATE TABLE days ({self.columns.removesuffix(', day DATE')})"
            "PARTITIONED BY (day DATE)"
            f"CLUSTERED BY (customer) INTO {min(self.shape.buckets, 32)} BUCKETS STORED AS PARQUET;"
            "INSERT INTO days PARTITION (day) SELECT * FROM raw"
        )
        return self.foreign(self.warehouse / "days")
