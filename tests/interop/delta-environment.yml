channels: [conda-forge]
dependencies:
  - python=3.13
  - deltalake>=1.5,<2
  - pyarrow
