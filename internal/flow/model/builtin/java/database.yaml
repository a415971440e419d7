sources:
  - name: java.sql.ResultSet.getString
    origin: stored
sinks:
  - class: sql
    call: java.sql.*.(execute|executeQuery|executeUpdate|executeLargeUpdate|addBatch|prepareStatement|prepareCall|nativeSQL)
      .(prepareStatement|prepareCall|executeQuery|createNativeQuery|createSQLQuery)
      org.springframework.jdbc.*.(query|queryForObject|queryForList|queryForMap|queryForRowSet|queryForInt|queryForLong|queryForStream|update|batchUpdate|execute|sql)
      (javax.persistence|org.hibernate).*.createQuery org.jooq.*.(fetch|execute|resultQuery|condition) javax.jdo.*.newQuery
      org.apache.ibatis.jdbc.SQL.(WHERE|ORDER_BY|FROM) org.jdbi.*.(createQuery|createUpdate|execute)
    form: text
  - class: sql
    call: .(query|execute|executeUpdate|createQuery|update|queryForList|queryForObject)
    form: text
    when: looks=sql
  - class: nosql
    call: org.bson.Document.parse com.mongodb.BasicDBObject.parse org.springframework.data.mongodb.core.query.BasicQuery
    form: text
    when: looks=built
