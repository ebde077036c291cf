<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.bucketscope.Bucketscope</id>
  <name>Bucketscope</name>
  <summary>See, check and sample partitioned and bucketed tables</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Bucketscope opens the table folders of Hive, Spark and Delta Lake, on disk or in S3. It draws
      their partitions and buckets, explains skew, checks that each row is in its right bucket, and
      previews a better layout.
    </p>
    <p>
      It also turns a large table or CSV file into a fair sample for a spreadsheet, and teaches
      bucketing in ten lessons. It needs no cluster.
    </p>
  </description>
  <launchable type="desktop-id">bucketscope.desktop</launchable>
  <provides>
    <binary>bucketscope</binary>
    <binary>bucketscope-cli</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
