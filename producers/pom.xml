<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.headwater</groupId>
    <artifactId>headwater-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>headwater-producers</artifactId>
  <description>Snapshot, log and polling capture</description>

  <dependencies>
    <dependency>
      <groupId>io.headwater</groupId>
      <artifactId>headwater-runtime</artifactId>
    </dependency>
    <dependency>
      <groupId>io.headwater</groupId>
      <artifactId>headwater-databases</artifactId>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.jsqlparser</groupId>
      <artifactId>jsqlparser</artifactId>
    </dependency>
    <dependency>
      <groupId>io.debezium</groupId>
      <artifactId>mysql-binlog-connector-java</artifactId>
      <version>0.41.5</version>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
    </dependency>
    <dependency>
      <groupId>io.headwater</groupId>
      <artifactId>headwater-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
