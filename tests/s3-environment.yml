channels: [conda-forge]
dependencies:
  - minio-server
