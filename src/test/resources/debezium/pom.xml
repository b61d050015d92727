<?xml version="1.0" encoding="UTF-8"?>
<!-- The class path of the benchmark's peer: Debezium with its own versions of everything. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.pgbell</groupId>
  <artifactId>debezium-peer</artifactId>
  <version>1</version>

  <properties>
    <debezium.version>3.8.0.Final</debezium.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.debezium</groupId>
      <artifactId>debezium-embedded</artifactId>
      <version>${debezium.version}</version>
      <exclusions>
        <!-- Kafka's sample connector, which the engine does not use. -->
        <exclusion>
          <groupId>org.apache.kafka</groupId>
          <artifactId>connect-file</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>io.debezium</groupId>
      <artifactId>debezium-connector-postgres</artifactId>
      <version>${debezium.version}</version>
    </dependency>
  </dependencies>

  <build>
    <defaultGoal>org.apache.maven.plugins:maven-dependency-plugin:3.11.0:build-classpath</defaultGoal>
  </build>
</project>
