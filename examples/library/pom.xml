<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.headwater</groupId>
    <artifactId>headwater-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>headwater-example-library</artifactId>
  <description>An application that writes typed records, for which a loader creates the table</description>

  <dependencies>
    <dependency>
      <groupId>io.headwater</groupId>
      <artifactId>headwater-wire</artifactId>
    </dependency>
    <dependency>
      <groupId>io.headwater</groupId>
      <artifactId>headwater-app</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.headwater</groupId>
      <artifactId>headwater-testing</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
