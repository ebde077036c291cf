"""Fills in a .tsv file beside it with real Hive's answers: record.py HIVE_LAUNCHER FILE

A line holds an expression, its type, and its value for each row of rows.txt (once, if all agree).
To add a case, add a line with only the expression.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

ROWS = Path(__file__).resolve().parent / "rows.txt"
HEADER, BODY = ROWS.read_text().split("\n", 1)
COLUMNS = HEADER.replace("|", ",")


def ask(launcher, statements):
    """The lines that each statement prints; none for one that Hive refuses."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "rows").write_text(BODY)
        script = [
            "SET hive.cli.errors.ignore=true",
            f"CREATE TABLE v ({COLUMNS}) ROW FORMAT DELIMITED FIELDS TERMINATED BY '|'",
            f"LOAD DATA LOCAL INPATH '{folder}/rows' INTO TABLE v",
        ]
        for statement in statements:
            script += ["SET system:file.encoding", statement]
        Path(folder, "script").write_text(";\n".join(script) + ";\n")
        command = [launcher, "-w", f"{folder}/warehouse", "-f", f"{folder}/script"]
        done = subprocess.run(command, capture_output=True, check=False)
    answers = done.stdout.decode(errors="replace").split("system:file.encoding=UTF-8\n")[1:]
    if len(answers) != len(statements):
        sys.exit(
            f"Hive stopped near {statements[len(answers) - 1]}\n{done.stderr[-2000:].decode()}"
        )
    return [answer.split("\n")[:-1] for answer in answers]


def record(launcher, path):
    cases = [line.split("\t")[0] for line in path.read_text().splitlines()]
    values = ask(launcher, [f"SELECT {case} FROM v" for case in cases])
    accepted = [case for case, rows in zip(cases, values, strict=True) if rows]
    views = []
    for start in range(0, len(accepted), 10):
        # A view cannot hold a column of type void, but it can hold a struct with such a field.
        columns = ", ".join(f"struct({case})" for case in accepted[start : start + 10])
        views.append(f"CREATE VIEW w{start} AS SELECT {columns} FROM v;\nDESCRIBE w{start}")
    described = [line.split("\t")[1].strip() for lines in ask(launcher, views) for line in lines]
    types = dict(
        zip(
            accepted,
            (name[len("struct<col1:") : -1] for name in described),
            strict=True,
        )
    )
    with path.open("w") as out:
        for case, rows in zip(cases, values, strict=True):
            shown = rows[:1] if len(set(rows)) == 1 else rows
            print(case, types.get(case, "refused"), *shown, sep="\t", file=out)


if __name__ == "__main__":
    record(sys.argv[1], Path(sys.argv[2]))
