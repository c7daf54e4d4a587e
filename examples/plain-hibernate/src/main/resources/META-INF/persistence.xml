<?xml version="1.0" encoding="UTF-8"?>
<persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.2"
             xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
             xsi:schemaLocation="https://jakarta.ee/xml/ns/persistence https://jakarta.ee/xml/ns/persistence/persistence_3_2.xsd">
  <persistence-unit name="library">
    <class>dev.firn.examples.plain.Book</class>
    <properties>
      <property name="hibernate.hbm2ddl.auto" value="update"/>

      <!-- Firn needs none of these. They show where its settings go. -->
      <property name="firn.worker-range" value="100-199"/>
      <property name="firn.lease-duration" value="1m"/>
    </properties>
  </persistence-unit>
</persistence>
