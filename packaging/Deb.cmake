# CPack's settings for the .deb. packaging/assemble gives the version, and the tree to pack.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME bucketscope)
set(CPACK_PACKAGE_FILE_NAME bucketscope)
set(CPACK_PACKAGE_CONTACT "The Bucketscope project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "explorer for partitioned and bucketed tables")
set(CPACK_PACKAGE_DESCRIPTION "Draws, checks and samples the table folders of Hive, Spark and Delta Lake,
on disk or in S3, and teaches bucketing.")
set(CPACK_PACKAGING_INSTALL_PREFIX /)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= 2.34)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_COMPRESSION_TYPE gzip)
