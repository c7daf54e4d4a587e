<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.firn</groupId>
    <artifactId>firn-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>firn-examples</artifactId>
  <packaging>pom</packaging>
  <name>Firn examples</name>
  <description>Runnable examples, on Spring Boot 4.</description>

  <properties>
    <boot.version>${boot4.version}</boot.version>
  </properties>

  <modules>
    <module>embedded-database</module>
    <module>orders</module>
    <module>demo</module>
    <module>id-service</module>
    <module>plain-hibernate</module>
    <module>key-schemes</module>
  </modules>

  <dependencies>
    <dependency>
      <!-- Spring 7 needs it at run time, where the parent's scope would leave it out. -->
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Quarkus is a large download, so only the long form builds its example. -->
      <id>long</id>
      <modules>
        <module>quarkus</module>
      </modules>
    </profile>
  </profiles>
</project>
