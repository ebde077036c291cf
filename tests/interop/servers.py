"""Starts Spark's Thrift server, or HiveServer2, on a free loopback port."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import pyspark

SPARK_HOME = Path(pyspark.__path__[0])
# Short runs start sooner without Java's optimising compiler.
os.environ |= {
    "SPARK_HOME": str(SPARK_HOME),
    "SPARK_LOCAL_IP": "127.0.0.1",
    "LC_ALL": "C.UTF-8",
    "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
}


def command(engine: str, port: int, folder: Path) -> list[str]:
    if engine == "hive":
        hive = Path(__file__).parent / "oracle" / "hive"
        return [str(hive), "-w", str(folder / "hive"), "--serve", str(port)]
    return [
        str(SPARK_HOME / "bin" / "spark-submit"),
        *["--master", "local[2]", "--conf", "spark.ui.enabled=false"],
        *["--conf", "spark.sql.shuffle.partitions=2"],
        # Not UTC, so that a timestamp that went by the server's zone would show.
        *["--conf", "spark.sql.session.timeZone=America/New_York"],
        *["--class", "org.apache.spark.sql.hive.thriftserver.HiveThriftServer2", "spark-internal"],
        *["--hiveconf", "hive.server2.thrift.bind.host=127.0.0.1"],
        *["--hiveconf", f"hive.server2.thrift.port={port}"],
    ]


@contextlib.contextmanager
def server(engine: str, folder: Path) -> Iterator[str]:
    """Gives its JDBC URL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    log = folder / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            command(engine, port, folder),
            cwd=folder,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        while True:
            if process.poll() is not None:
                sys.exit(f"The {engine} server ended:\n{log.read_text()[-2000:]}")
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.5)
        yield f"jdbc:hive2://127.0.0.1:{port}/default"
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
