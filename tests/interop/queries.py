"""Seeded tables and queries that both Hive 2.3 and Bucketscope accept."""

from random import Random

COLUMNS = "id INT, k INT, big BIGINT, s STRING, amount DECIMAL(8,2), x DOUBLE, day DATE, p STRING"
WORDS = ["", "a", "ab", "Bucket", "two words", "10", "9", "1.5", "naïve", "東京", "a_b%"]


def rows(random: Random, count: int) -> str:
    """Tab-separated rows for COLUMNS. Doubles are quarters, so that their sums are exact."""
    lines = []
    for number in range(count):
        values = [
            random.choice([7, random.randint(-20, 40)]),
            random.choice([random.randint(-9, 9), random.randint(-(2**50), 2**50)]),
            random.choice(WORDS),
            f"{random.randint(-9999, 99999) / 100:.2f}",
            random.randint(-400, 400) / 4,
            f"{random.randint(2022, 2024)}-{random.randint(1, 12):02}-{random.randint(1, 28):02}",
        ]
        fields = [r"\N" if random.random() < 0.08 else str(value) for value in values]
        lines.append("\t".join([str(number), *fields, random.choice(["east", "west", "a/b"])]))
    return "\n".join(lines) + "\n"


class Generator:
    """Each method gives HiveQL of one type, over a table aliased `t`."""

    def __init__(self, random: Random) -> None:
        self.random = random

    def pick(self, depth: int, leaves: list[str], forms: list[str], t: str) -> str:
        """Fills the {integer}, {text} and other holes of a random form."""
        generator = self

        class Holes(dict):
            def __missing__(self, name: str) -> str:
                return getattr(generator, name)(t, depth - 1)

        form = self.random.choice(forms if depth > 0 and self.random.random() < 0.7 else leaves)
        return form.format_map(Holes(t=t, n=self.random.randint(1, 9)))

    def integer(self, t: str, depth: int = 2) -> str:
        forms = [
            "({integer} + {integer})",
            "({integer} * {integer})",
            "({integer} % {n})",
            "pmod({integer}, {n})",
            "abs({integer})",
            "length({text})",
            "instr({text}, 'a')",
            "hash({t}.s, {t}.big)",
            "month({t}.day)",
            "datediff({t}.day, '2023-06-01')",
            "CAST({t}.s AS INT)",
            "CAST({t}.amount AS INT)",
            "coalesce({integer}, {n})",
            "if({condition}, {integer}, {integer})",
        ]
        return self.pick(depth, ["{t}.k", "{t}.id", "({t}.k - {n})"], forms, t)

    def number(self, t: str, depth: int = 2) -> str:
        forms = [
            "({t}.amount * {integer})",
            "({t}.amount - {integer})",
            "({t}.x + {integer})",
            "({t}.big + {integer})",
            "round({t}.amount, 1)",
            "floor({t}.x)",
            "{integer}",
        ]
        return self.pick(depth, ["{t}.amount", "{t}.x", "{t}.big"], forms, t)

    def text(self, t: str, depth: int = 2) -> str:
        forms = [
            "concat({text}, '-', {text})",
            "upper({text})",
            "substr({text}, {n} - 4, 3)",
            "CAST({integer} AS STRING)",
            "CAST(date_add({t}.day, {n}) AS STRING)",
            "regexp_extract({text}, '[a-z]+', 0)",
            "nvl({text}, 'none')",
            "CASE WHEN {condition} THEN {text} END",
        ]
        return self.pick(depth, ["{t}.s", "{t}.p"], forms, t)

    def condition(self, t: str, depth: int = 2) -> str:
        leaves = [
            "{t}.k = {n}",
            "{t}.k IN (7, {n}, -{n})",
            "{t}.k IS NULL",
            "{t}.p <> 'east'",
            "{t}.s LIKE 'a%'",
            "{t}.s > {n}",
            "{t}.amount BETWEEN {n} AND 500.5",
            "{t}.day < '2023-0{n}-15'",
        ]
        forms = [
            "({condition} AND {condition})",
            "({condition} OR {condition})",
            "(NOT ({condition}))",
            "{number} > {integer}",
            "{text} <= {text}",
        ]
        return self.pick(depth, leaves, forms, t)

    def sample(self, t: str, depth: int = 0) -> str:
        count = self.random.choice([1, 2, 3, 4, 5, 8, 16])
        key = self.random.choice(["", " ON k", " ON s", " ON big, day", " ON id + 1"])
        return f"TABLESAMPLE(BUCKET {self.random.randint(1, count)} OUT OF {count}{key})"

    def query(self) -> str:
        join = self.random.choice(["JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"])
        on = self.random.choice(["t.k = u.k", "t.k = u.k AND t.p = u.p", "t.s = u.s", "t.id = u.k"])
        key = self.random.choice(["t.k", "t.p", self.integer("t", 1), self.text("t", 1)])
        forms = [
            "SELECT t.id, {integer}, {number}, {text}, {condition} FROM a t",
            "SELECT t.id, {text} FROM b t WHERE {condition}",
            "SELECT t.id FROM a {sample} t WHERE {condition}",
            "SELECT count(*), sum({number}), max({text}) FROM b {sample} t",
            f"SELECT {key}, count(*), sum({{number}}), min({{text}}), avg(t.amount) FROM a t "
            f"WHERE {{condition}} GROUP BY {key}",
            f"SELECT {key}, count(DISTINCT t.s) FROM b t GROUP BY {key} HAVING max(t.id) > {{n}}0",
            "SELECT DISTINCT {text} FROM a t WHERE {condition}",
            "SELECT t.id, {number} AS v FROM a t ORDER BY v DESC, id LIMIT 1{n}",
            f"SELECT t.id, u.id FROM a t {join} b u ON {on} WHERE {{condition}}",
            f"SELECT u.k, count(*), sum(t.amount) FROM a t {join} b u ON {on} "
            f"AND {self.condition('u', 1)} GROUP BY u.k",
            f"SELECT t.id FROM a t LEFT SEMI JOIN (SELECT * FROM b t WHERE {{condition}}) u "
            f"ON {on}",
            "SELECT * FROM (SELECT {integer} AS v FROM a t WHERE {condition} "
            "UNION ALL SELECT {integer} AS v FROM b t) w WHERE w.v > {n}",
            "SELECT t.id, rank() OVER (PARTITION BY t.p ORDER BY {integer} DESC), "
            "row_number() OVER (PARTITION BY t.k ORDER BY t.id) FROM a t",
            "SELECT t.id, w FROM b t LATERAL VIEW explode(split({text}, 'b')) e AS w",
        ]
        return self.pick(3, forms, forms, "t")
