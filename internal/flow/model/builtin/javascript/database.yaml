sources:
  - name: (pg|mysql|mysql2|mysql2/promise|mssql|sequelize|mariadb).*.(query|execute) (sqlite3|better-sqlite3|sqlite).*.(get|all|each)
      mongoose.*.find .(findOne|findAll|findById|findByPk|findMany|findUnique|findFirst)
    origin: stored
sinks:
  - class: sql
    call: (pg|mysql|mysql2|mysql2/promise|mssql|oracledb|sequelize|typeorm|mariadb|pg-promise).*.(query|execute|any|one|none|many)
      (sqlite3|better-sqlite3|sqlite).*.(run|get|all|each|exec|prepare) knex.raw knex.*.raw sequelize.literal sequelize.*.literal
      .($queryRawUnsafe|$executeRawUnsafe|whereRaw|andWhereRaw|orWhereRaw|havingRaw|andHavingRaw|orHavingRaw|orderByRaw|joinRaw|groupByRaw|fromRaw) drizzle-orm.sql.raw
      .sequelize.(query|literal) @prisma/client.Prisma.raw kysely.sql.raw postgres.unsafe postgres.*.unsafe @libsql/client.*.execute
    args: 0 0.text 0.sql
    form: text
    unless: self=*.prepare|*.Statement|*.PreparedStatement
  - class: sql
    call: .(query|execute|exec|run|get|all|each|prepare|raw|unsafe|any|one|none|many|oneOrNone)
    args: 0 0.text 0.sql 0.query 0.sqlText
    form: text
    when: looks=sql
  - class: sql
    call: (@clickhouse/client|@clickhouse/client-web|@google-cloud/bigquery|@azure/cosmos).*.(query|command|exec|createQueryJob)
    args: 0 0.query
    form: text
  - class: sql
    call: .(query|execute|raw)
    form: text
    when: receiver=*db|*pool|con|*conn|*connection|*sequelize|*database|*knex|tx|trx|*transaction|*queryrunner
  - class: sql
    call: .createQueryBuilder.(where|orderBy) .createQueryBuilder.*.(where|andWhere|orWhere|having|orderBy) .(andWhere|orWhere)
    form: text
    when: looks=built
  - class: nosql
    call: .(findOne|findOneAndUpdate|findOneAndDelete|findOneAndRemove|updateOne|updateMany|deleteOne|deleteMany|countDocuments)
    unless: 0.where=* 0.include=* receiver=*repository|*repo file=sequelize|typeorm|@prisma
  - class: nosql
    call: (mongoose|mongodb|marsdb|nedb).*.(find|findOne|update|updateOne|deleteOne|remove|count|aggregate|exists) .collection.(find|remove)
  # With one argument, it updates a row that is called collection.
  - class: nosql
    call: .collection.update
    when: 1=*
  - class: code
    key: $where
  - class: mass-assignment
    call: (mongoose|sequelize).*.(create|build|insertMany) mongoose.model sequelize.*.update
    form: keys
    unless: 1.fields=*
  - class: mass-assignment
    call: .(findByIdAndUpdate|findOneAndUpdate) mongoose.*.updateOne
    args: 1 1.$set
    form: keys
  - class: mass-assignment
    call: (@prisma/client).*.(create|update)
    args: 0.data
    form: keys
sanitizers:
  - class: sql
    call: (mysql|mysql2|sqlstring).(escape|escapeId) (mysql|mysql2|mysql2/promise|sequelize).*.(escape|escapeId)
      .(escapeId|escapeLiteral|escapeIdentifier) pg-format.(ident|literal)
    only: outside-quotes
  - class: sql
    call: pg-format (mysql|mysql2|sqlstring).format
propagators:
  # Prisma's row holds what was written to it.
  - call: .(create|update)
    op: dict
    from: 0.data
    when: 0.data=*
