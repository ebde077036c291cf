channels: [conda-forge]
dependencies:
  - python=3.13
  - python-duckdb
  - polars
  - pyarrow
  - pyspark=4
  - openjdk=17
