<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.headwater</groupId>
    <artifactId>headwater-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>headwater-benchmarks</artifactId>
  <description>Measurements beside the peers</description>

  <dependencies>
    <dependency>
      <groupId>io.headwater</groupId>
      <artifactId>headwater-testing</artifactId>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>io.headwater</groupId>
      <artifactId>headwater-metadata</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-streams</artifactId>
    </dependency>
    <dependency>
      <groupId>io.headwater</groupId>
      <artifactId>headwater-streams-rules</artifactId>
    </dependency>
  </dependencies>
</project>
