sources:
  - name: .(fetchone|fetchall|fetchmany|fetchrow|find_one|scalars|scalar_one_or_none|first_or_404|get_or_404|one_or_none)
      .objects.(get|filter|exclude|all|first|last|order_by|values|select_related) .query.(get|filter|filter_by|all|first|order_by)
      .session.query sqlalchemy.*Session.query django.shortcuts.(get_object_or_404|get_list_or_404) web.Request.user flask_login.current_user
      .(all|select_related|prefetch_related|values_list)
    origin: stored
sinks:
  - class: sql
    call: .(executemany|executescript|exec_driver_sql|execute_sql|mogrify|copy_expert) .(cursor|connect|engine).execute
      (sqlite3|aiosqlite|psycopg|psycopg2|pymysql|MySQLdb|mysql|asyncpg|sqlalchemy|flask_sqlalchemy|pyodbc|django.db).*.execute
    args: 0 sql query statement operation
    form: text
  - class: sql
    call: .execute
    args: 0 sql query statement operation
    form: text
    when: receiver=c|*cur|*cursor|*con|*conn|*connection|*db|*database|*session|*engine|*pool|tx
  - class: sql
    call: sqlalchemy.(text|literal_column|DDL) sqlalchemy.*.(text|literal_column) flask_sqlalchemy.*.text .objects.raw .objects.*.raw
      django.db.models.*.RawSQL peewee.SQL pandas.(read_sql|read_sql_query) (psycopg|psycopg2).sql.SQL duckdb.(sql|query)
    args: 0 sql raw_query
    form: text
  - class: sql
    call: .objects.extra .objects.*.extra
    args: 0
  - class: sql
    call: django.db.models.(Func|Aggregate) django.db.models.*.(Func|Aggregate)
    args: function template arg_joiner
    form: text
  - class: sql
    call: .extra
    args: where select tables order_by
  - class: sql
    call: .(execute|query|raw|sql|fetch|fetchrow|fetchval|fetch_all|fetch_one|fetch_val|execute_query_dict|exec|run|text|from_statement|prepare|execute_query)
    args: 0 query sql statement
    form: text
    when: looks=sql
  - class: sql
    call: .query.(filter|order_by|having) .query.*.(filter|order_by|having)
    form: text
    when: looks=built
  - class: nosql
    call: .(find_one|find_one_and_update|find_one_and_delete|find_one_and_replace|update_one|update_many|delete_one|delete_many|count_documents)
      (pymongo|motor|flask_pymongo|montydb|mongomock).*.(find|aggregate|remove|distinct)
    args: 0 filter
  - class: nosql
    key: $where
  - class: mass-assignment
    call: .objects.(create|update|update_or_create|get_or_create) .objects.*.update django.db.models.Model flask_sqlalchemy.*.Model
      sqlalchemy.*.(declarative_base|DeclarativeBase) mongoengine.Document peewee.Model
    args: keywords
    form: keys
  - class: mass-assignment
    call: .insert_one
    form: keys
  - class: mass-assignment
    call: .(update_one|update_many|find_one_and_update)
    args: 1.$set
    form: keys
  - class: mass-assignment
    call: .query.*.update
    form: keys
sanitizers:
  - class: sql
    call: (psycopg|psycopg2).sql.(Identifier|Literal|Placeholder) .(quote_name|quote_ident|quote_identifier) psycopg2.extensions.(quote_ident|adapt)
    only: outside-quotes
  - class: sql
    call: (pymysql|MySQLdb).escape_string pymysql.converters.escape_string
    only: in-quotes
guards:
  - call: django.shortcuts.get_object_or_404 .objects.get .objects.*.get
    args: keywords
    class: path
    passes: must-find
  - call: .query.get_or_404
    class: path
    passes: must-find
  - call: .objects.filter .objects.*.filter .filter_by
    args: keywords
    class: path
    passes: found
  - call: .query.get
    class: path
    passes: found
  - call: .session.get sqlalchemy.*Session.get
    args: 1
    class: path
    passes: found
  - call: .(first|exists|one_or_none)
    args: self
    class: path
    passes: found
  - call: .(first_or_404|one_or_404|one)
    args: self
    class: path
    passes: must-find
propagators:
  - call: (psycopg|psycopg2).sql.SQL.(format|join) sqlalchemy.(select|insert|update|delete|and_|or_|bindparam) sqlalchemy.*.(select|insert|update|delete)
      sqlmodel.select django.shortcuts.(get_object_or_404|get_list_or_404) django.contrib.auth.authenticate django.db.models.(Q|Value|When)
      .objects.(get|filter|exclude|create|values) .query.(get|filter|filter_by) .session.(add|get)
      sqlalchemy*.(CreateSchema|DropSchema|CreateTable|DropTable|CreateIndex|DropIndex|Table|Column|Index) .(all|select_related|prefetch_related|values_list)
    op: clean
