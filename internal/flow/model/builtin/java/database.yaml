sources:
  - name: java.sql.ResultSet.getString
    origin: stored
sinks:
  - class: sql
    call: java.sql.*.(execute|executeQuery|executeUpdate|executeLargeUpdate|addBatch|prepareStatement|prepareCall|nativeSQL)
      .(prepareStatement|prepareCall|executeQuery|createNativeQuery|createSQLQuery)
      org.springframework.jdbc.*.(query|queryForObject|queryForList|queryForMap|queryForRowSet|queryForInt|queryForLong|queryForStream|update|batchUpdate|execute|sql)
      (javax.persistence|org.hibernate).*.createQuery org.jooq.*.(fetch|execute|resultQuery|condition) javax.jdo.*.newQuery
      org.apache.ibatis.jdbc.SQL.(WHERE|ORDER_BY|FROM) org.jdbi.*.(createQuery|createUpdate|createCall|createScript|prepareBatch|select|execute)
      org.springframework.r2dbc.*.sql org.springframework.data.jpa.domain.JpaSort.unsafe io.vertx.*.preparedQuery
      com.querydsl.*.(booleanTemplate|stringTemplate) org.hibernate.criterion.Restrictions.sqlRestriction
    form: text
  - class: sql
    call: .(define|defineList)
    args: 1+
    when: file=org.jdbi
  - class: sql
    call: com.querydsl.*.(template|numberTemplate|dateTemplate|dateTimeTemplate|simpleTemplate|comparableTemplate)
    args: 1
    form: text
  - class: sql
    call: .(where|having) org.jooq.*.(and|or|field|table|sql) io.quarkus.*panache*.(find|list|stream|count|update|delete)
      com.baomidou.mybatisplus.*.(apply|last|exists|notExists)
    form: text
    when: looks=built
  - class: sql
    call: .(query|execute|executeUpdate|createQuery|update|queryForList|queryForObject)
    form: text
    when: looks=sql
  - class: nosql
    call: org.bson.Document.parse com.mongodb.BasicDBObject.parse org.springframework.data.mongodb.core.query.BasicQuery
    form: text
    when: looks=built
