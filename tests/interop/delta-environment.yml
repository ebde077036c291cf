channels: [conda-forge]
dependencies:
  - deltalake>=1.5,<2
  - pyarrow
