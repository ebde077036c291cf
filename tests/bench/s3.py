"""Times jobs on tables in a MinIO on loopback, against Polars, and prints a Markdown table."""

import argparse
import contextlib
import json
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import polars as pl
from pyarrow import fs

KEY, SECRET = "bench", "bench-secret"


@contextlib.contextmanager
def minio(folder: Path) -> Iterator[fs.S3FileSystem]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    for name in [name for name in os.environ if name.startswith("AWS_")]:
        del os.environ[name]
    os.environ |= {
        "AWS_ENDPOINT_URL": f"http://{address}",
        "AWS_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": KEY,
        "AWS_SECRET_ACCESS_KEY": SECRET,
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_ALLOW_HTTP": "true",
        "XDG_CACHE_HOME": str(folder / "cache"),
    }
    settings = {f"MINIO_{name}": "off" for name in ["UPDATE", "BROWSER", "CALLHOME_ENABLE"]}
    settings |= {"MINIO_ROOT_USER": KEY, "MINIO_ROOT_PASSWORD": SECRET, "MINIO_CI_CD": "on"}
    server = subprocess.Popen(
        ["minio", "server", "--quiet", "--address", address, str(folder / "minio")],
        env=os.environ | settings | {"HOME": str(folder)},
        stdout=subprocess.DEVNULL,
    )
    try:
        files = fs.S3FileSystem(
            access_key=KEY,
            secret_key=SECRET,
            region="us-east-1",
            endpoint_override=address,
            scheme="http",
            allow_bucket_creation=True,
        )
        time.sleep(3)
        files.create_dir("lake")
        yield files
    finally:
        server.kill()
        server.wait()


def ours(cli: str, table: str, query: str) -> tuple[float, list]:
    call = [cli, "sql", "-t", f"t=s3://lake/{table}", "--stats", "-e", query]
    result = subprocess.run(call, capture_output=True, text=True, check=True)
    statistics = next(line for line in result.stderr.splitlines() if line.startswith("{"))
    return json.loads(statistics)["seconds"], sorted(result.stdout.splitlines())


def theirs(table: str, shape: Callable[[pl.LazyFrame], pl.LazyFrame]) -> tuple[float, list]:
    start = time.perf_counter()
    rows = shape(pl.scan_parquet(f"s3://lake/{table}/**/0*", hive_partitioning=True)).collect()
    return time.perf_counter() - start, sorted("\t".join(map(str, row)) for row in rows.rows())


def write_tables(cli: str, folder: Path, rows: int) -> None:
    number = pl.int_range(rows)
    pl.select(
        id=number,
        customer=(number.hash(1) % 1_000_000).cast(pl.Int32),
        kind=(number.hash(2) % 50).cast(pl.Int32),
        cents=(number.hash(3) % 100_000).cast(pl.Int64),
        note=number.hash(4).cast(pl.String),
    ).write_parquet(folder / "source.parquet")
    for table, layout in {"sales": [], "many": ["--partition-by", "kind"]}.items():
        call = [cli, "import", str(folder / "source.parquet"), "-w", str(folder / "w")]
        call += ["--table", table, "--cluster-by", "customer", "--buckets", "32", *layout]
        subprocess.run(call, check=True, capture_output=True)


JOBS = {
    "Sum of a one-bucket sample": (
        "sales",
        "SELECT sum(cents) FROM t TABLESAMPLE(BUCKET 1 OUT OF 32)",
        lambda t: t.filter(pl.col("customer") % 32 == 0).select(pl.sum("cents")),
    ),
    "GROUP BY over 32 files": (
        "sales",
        "SELECT kind, sum(cents) FROM t GROUP BY kind",
        lambda t: t.group_by("kind").agg(pl.sum("cents")),
    ),
    "GROUP BY over 1,600 files": (
        "many",
        "SELECT kind, sum(cents) FROM t GROUP BY kind",
        lambda t: t.group_by("kind").agg(pl.sum("cents")),
    ),
    "Rows of 1,600 files": ("many", "SELECT count(*) FROM t", lambda t: t.select(pl.len())),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cli")
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, minio(Path(scratch)) as files:
        write_tables(options.cli, Path(scratch), options.rows)
        for table in ["sales", "many"]:
            fs.copy_files(f"{scratch}/w/{table}", f"lake/{table}", destination_filesystem=files)
            check = [options.cli, "check", f"s3://lake/{table}", "--download-limit", "1TB"]
            subprocess.run(check, check=True, capture_output=True)
        print("| Job | Ratio | Ours | Polars |\n|---|--:|--:|--:|")
        for name, (table, query, shape) in JOBS.items():
            own, rows = min(ours(options.cli, table, query) for _ in range(options.repeats))
            peer, expected = min(theirs(table, shape) for _ in range(options.repeats))
            assert rows == expected, name
            print(f"| {name} | **{peer / own:.2f}** | {own:.3g} s | {peer:.3g} s |", flush=True)


if __name__ == "__main__":
    main()
