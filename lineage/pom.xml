<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.headwater</groupId>
    <artifactId>headwater-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>headwater-lineage</artifactId>
  <description>The fold, the graph, its queries and their REST routes</description>

  <dependencies>
    <dependency>
      <groupId>io.headwater</groupId>
      <artifactId>headwater-metadata</artifactId>
    </dependency>
    <dependency>
      <groupId>io.headwater</groupId>
      <artifactId>headwater-schema-types</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-streams</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jgrapht</groupId>
      <artifactId>jgrapht-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.javalin</groupId>
      <artifactId>javalin</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-streams-test-utils</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.headwater</groupId>
      <artifactId>headwater-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
