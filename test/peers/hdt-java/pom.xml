<!-- Names hdt-java for .ci/install, which copies it and its dependencies into .cache. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dumpmill</groupId>
  <artifactId>hdt-java-peer</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.rdfhdt</groupId>
      <artifactId>hdt-java-core</artifactId>
      <version>3.0.10</version>
    </dependency>
  </dependencies>
</project>
