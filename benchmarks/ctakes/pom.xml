<?xml version="1.0" encoding="UTF-8"?>
<!-- The jars that benchmarks/peer.py runs cTAKES on. They are no dependency of tdg_spark. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>tdg_spark.benchmarks</groupId>
  <artifactId>ctakes-peer</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <!-- Every library at the version that this release of cTAKES was built with. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.apache.ctakes</groupId>
        <artifactId>ctakes</artifactId>
        <version>5.1.0</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.apache.ctakes</groupId>
      <artifactId>ctakes-temporal</artifactId>
      <version>5.1.0</version>
      <exclusions>
        <!-- The UMLS dictionary needs a licence, so it is not even downloaded. -->
        <exclusion>
          <groupId>org.apache.ctakes</groupId>
          <artifactId>ctakes-dictionary-lookup-fast</artifactId>
        </exclusion>
        <!-- Maven Central lacks it, and the default temporal pipeline does not use it. -->
        <exclusion>
          <groupId>org.apache.ctakes</groupId>
          <artifactId>ctakes-lvg</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.apache.ctakes</groupId>
      <artifactId>ctakes-core</artifactId>
      <version>5.1.0</version>
    </dependency>
  </dependencies>
</project>
