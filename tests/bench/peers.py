"""Each job in the best form that each peer has for it. These run in the peers' processes.

A peer has a method for each job that it can do. They all take the shape, then the job's paths.
"""

import os
from functools import cache

THREADS = os.process_cpu_count()
ADVISED_KEYS = ["customer", "id", "name", "product"]
SAMPLE_ROWS = 5000


def files(table):
    return f"{table}/0*"


class SqlPeer:
    """What DuckDB and Spark spell alike."""

    def group_text(self, shape, text):
        return self.rows(f"SELECT country, sum(amount) FROM {self.text(shape, text)} GROUP BY 1")

    def group_all(self, shape, table):
        return self.rows(
            f"SELECT country, sum(amount) FROM {self.parquet(files(table))} GROUP BY 1"
        )

    def sample(self, shape, table):
        # No peer has Hive's hash of text, so there they are told which file to read.
        source = (
            self.parquet(f"{table}/000002_0")
            if shape.text_key
            else f"{self.parquet(files(table))} WHERE customer % {shape.buckets} = 2"
        )
        return self.rows(f"SELECT country, count(*), sum(amount) FROM {source} GROUP BY 1")

    def one_key(self, shape, table, key):
        return self.rows(f"SELECT * FROM {self.parquet(files(table))} WHERE customer = {key!r}")

    def group_key(self, shape, table):
        return self.rows(
            "SELECT count(*), max(total) FROM (SELECT customer, sum(amount) AS total "
            f"FROM {self.parquet(files(table))} GROUP BY 1)"
        )

    def join(self, shape, sales, customers):
        return self.rows(
            f"SELECT tier, sum(amount) FROM {self.parquet(files(sales))} "
            f"JOIN {self.parquet(files(customers))} USING (customer) GROUP BY 1"
        )

    def top(self, shape, table):
        return self.rows(
            f"SELECT * FROM {self.parquet(files(table))} ORDER BY amount DESC, id LIMIT 10"
        )

    def bucket(self, shape, key="customer"):
        """Hive's bucket of a whole number. For text, the peer's own hash stands in."""
        if shape.columns[key] == "STRING":
            return f"abs(hash({key}) % {shape.buckets})"
        return f"{key} % {shape.buckets}"


class DuckDB(SqlPeer):
    def __init__(self):
        import duckdb

        self.connection = duckdb.connect(config={"threads": THREADS})
        self.rows("SET enable_progress_bar=false")

    def rows(self, query):
        return self.connection.execute(query).fetchall()

    def text(self, shape, path):
        return f"read_csv('{path}', header=false, auto_detect=false, columns={shape.columns})"

    def parquet(self, path):
        return f"read_parquet('{path}')"

    def write(self, shape, source, output, options, order=""):
        # With fewer open files than buckets, it closes and reopens them over and over.
        self.rows(f"SET partitioned_write_max_open_files={shape.buckets}")
        self.rows(
            f"COPY (SELECT *, {self.bucket(shape)} AS bucket FROM {source} {order}) "
            f"TO '{output}' ({options}, PARTITION_BY bucket)"
        )

    def write_text(self, shape, text, output):
        self.write(shape, self.text(shape, text), output, "FORMAT csv, HEADER false")

    def write_parquet(self, shape, text, output):
        self.write(shape, self.text(shape, text), output, "FORMAT parquet")

    def write_sorted(self, shape, text, output):
        self.write(shape, self.text(shape, text), output, "FORMAT parquet", "ORDER BY customer")

    def import_csv(self, shape, csv, output):
        self.write(shape, f"read_csv('{csv}')", output, "FORMAT parquet")

    def count_text(self, shape, table):
        source = self.text(shape, files(table))
        return self.rows(f"SELECT count(*) FROM {source} GROUP BY filename")

    def count_parquet(self, shape, table):
        return self.rows(
            f"SELECT num_rows FROM parquet_file_metadata('{table}/*/0*') WHERE num_rows > 0"
        )

    def what_if(self, shape, text):
        buckets = [f"{self.bucket(shape, key)} AS {key}_bucket" for key in ADVISED_KEYS]
        sets = ", ".join(f"{key}_bucket" for key in ADVISED_KEYS)
        rows = self.rows(
            f"SELECT {', '.join(buckets)}, count(*) FROM {self.text(shape, text)} "
            f"GROUP BY GROUPING SETS ({sets})"
        )
        return [
            (key, row[i], row[-1])
            for i, key in enumerate(ADVISED_KEYS)
            for row in rows
            if row[i] is not None and shape.columns[key] != "STRING"
        ]

    def export(self, shape, table, output):
        output.mkdir()
        self.rows(f"COPY (FROM {self.parquet(files(table))}) TO '{output}/rows.csv'")

    def check(self, shape, table):
        """The misplaced rows, and the rows of each key, from which a check names hot keys."""
        [(rows, misplaced, _)] = self.rows(
            f"SELECT sum(n), sum(n * ({self.bucket(shape)} <> claimed)::INT), max(n) FROM "
            "(SELECT customer, filename[-8:-3]::INT AS claimed, count(*) AS n "
            f"FROM {self.parquet(files(table))} GROUP BY ALL)"
        )
        return [(rows, 0 if shape.text_key else misplaced)]

    def random(self, shape, table):
        return self.rows(f"FROM {self.parquet(files(table))} USING SAMPLE {SAMPLE_ROWS} ROWS")

    def optimize(self, shape, table, output):
        self.rows(
            f"COPY (FROM {self.parquet(files(table))} ORDER BY customer, product) "
            f"TO '{output}' (FORMAT parquet, FILE_SIZE_BYTES '16MB')"
        )

    def fingerprint(self, shape, output, reader):
        """Equal for outputs that hold the same rows, in any order."""
        paths = [
            str(path)
            for path in output.rglob("[!_.]*")
            if path.is_file() and path.stat().st_size > 0 and "_delta_log" not in path.parts
        ]
        source = {
            "parquet": f"read_parquet({paths}, hive_partitioning=false)",
            "text": f"read_csv({paths}, header=false, auto_detect=false, "
            f"columns={shape.columns}, hive_partitioning=false)",
            "csv": f"read_csv({paths}, header=true, columns={shape.columns})",
        }[reader]
        values = ", ".join(f"{name}::{kind}" for name, kind in shape.columns.items())
        return self.rows(f"SELECT count(*), sum(hash({values}))::STRING FROM {source}")


class Polars:
    def __init__(self):
        import polars

        self.pl = polars

    def text(self, shape, path, **options):
        pl = self.pl
        kinds = {
            "BIGINT": pl.Int64,
            "INT": pl.Int32,
            "STRING": pl.String,
            "DOUBLE": pl.Float64,
            "DATE": pl.Date,
        }
        schema = {name: kinds[kind] for name, kind in shape.columns.items()}
        return pl.scan_csv(path, has_header=False, schema=schema, **options)

    def parquet(self, table):
        return self.pl.scan_parquet(files(table))

    def rows(self, frame):
        return frame.collect(engine="streaming").rows()

    def bucket(self, shape, key="customer"):
        column = self.pl.col(key)
        return (column.hash() if shape.columns[key] == "STRING" else column) % shape.buckets

    def buckets(self, shape, output):
        return self.pl.PartitionBy(output, key={"bucket": self.bucket(shape)}, include_key=False)

    def total(self, frame, key):
        return frame.group_by(key).agg(self.pl.col("amount").sum())

    def write_text(self, shape, text, output):
        self.text(shape, text).sink_csv(
            self.buckets(shape, output), include_header=False, mkdir=True
        )

    def write(self, shape, frame, output):
        frame.sink_parquet(self.buckets(shape, output), compression="snappy", mkdir=True)

    def write_parquet(self, shape, text, output):
        self.write(shape, self.text(shape, text), output)

    def write_sorted(self, shape, text, output):
        self.write(shape, self.text(shape, text).sort("customer"), output)

    def import_csv(self, shape, csv, output):
        self.write(shape, self.pl.scan_csv(csv, try_parse_dates=True), output)

    def group_text(self, shape, text):
        return self.rows(self.total(self.text(shape, text), "country"))

    def group_all(self, shape, table):
        return self.rows(self.total(self.parquet(table), "country"))

    def count_text(self, shape, table):
        counts = [
            self.pl.scan_csv(path, has_header=False).select(self.pl.len())
            for path in table.glob("0*")
            if path.stat().st_size > 0
        ]
        return [frame.row(0) for frame in self.pl.collect_all(counts)]

    def sample(self, shape, table):
        pl = self.pl
        rows = (
            pl.scan_parquet(table / "000002_0")
            if shape.text_key
            else self.parquet(table).filter(self.bucket(shape) == 2)
        )
        return self.rows(rows.group_by("country").agg(pl.len(), pl.col("amount").sum()))

    def one_key(self, shape, table, key):
        return self.rows(self.parquet(table).filter(self.pl.col("customer") == key))

    def group_key(self, shape, table):
        totals = self.total(self.parquet(table), "customer")
        return self.rows(totals.select(self.pl.len(), self.pl.col("amount").max()))

    def join(self, shape, sales, customers):
        joined = self.parquet(sales).join(self.parquet(customers), on="customer")
        return self.rows(self.total(joined, "tier"))

    def top(self, shape, table):
        return self.rows(self.parquet(table).top_k(10, by=["amount", "id"], reverse=[False, True]))

    def what_if(self, shape, text):
        rows = self.text(shape, text).select(ADVISED_KEYS).cache()
        counts = [rows.group_by(self.bucket(shape, key)).len() for key in ADVISED_KEYS]
        return [
            (key, *row)
            for key, frame in zip(
                ADVISED_KEYS, self.pl.collect_all(counts, engine="streaming"), strict=True
            )
            for row in frame.rows()
            if shape.columns[key] != "STRING"
        ]

    def export(self, shape, table, output):
        self.parquet(table).sink_csv(output / "rows.csv", mkdir=True)

    def random(self, shape, table):
        return self.parquet(table).collect().sample(SAMPLE_ROWS).rows()


class PyArrow:
    """Only for ORC, which DuckDB and Polars do not read."""

    def __init__(self):
        import pyarrow.acero
        import pyarrow.dataset

        self.arrow = pyarrow

    def group_orc(self, shape, table):
        acero = self.arrow.acero
        data = self.arrow.dataset.dataset(table, format="orc")
        sums = acero.AggregateNodeOptions([("amount", "hash_sum", None, "total")], ["country"])
        steps = [
            acero.Declaration("scan", acero.ScanNodeOptions(data, columns=["country", "amount"])),
            acero.Declaration("aggregate", sums),
        ]
        rows = acero.Declaration.from_sequence(steps).to_table().to_pylist()
        return [(row["country"], row["total"]) for row in rows]


class Spark(SqlPeer):
    def __init__(self):
        from pyspark.sql import SparkSession

        os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
        settings = {
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.log.level": "ERROR",
            "spark.driver.memory": "4g",
            "spark.sql.shuffle.partitions": str(4 * THREADS),
        }
        self.spark = (
            SparkSession.builder.master(f"local[{THREADS}]").config(map=settings).getOrCreate()
        )

    def rows(self, query):
        return [tuple(row) for row in self.spark.sql(query).collect()]

    def text(self, shape, path):
        schema = ", ".join(f"{name} {kind}" for name, kind in shape.columns.items())
        self.spark.read.csv(str(path), schema).createOrReplaceTempView("raw")
        return "raw"

    def parquet(self, path):
        return f"parquet.`{path}`"

    def writer(self, shape, text):
        rows = f"SELECT *, {self.bucket(shape)} AS bucket FROM {self.text(shape, text)}"
        return self.spark.sql(rows).write.partitionBy("bucket")

    def write_text(self, shape, text, output):
        self.writer(shape, text).csv(str(output))

    def write_parquet(self, shape, text, output):
        self.writer(shape, text).parquet(str(output))

    def group_orc(self, shape, table):
        return self.rows(f"SELECT country, sum(amount) FROM orc.`{files(table)}` GROUP BY 1")


@cache
def started(peer):
    return peer()
