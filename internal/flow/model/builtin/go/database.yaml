types:
  - name: database/sql.(Open|OpenDB|Tx|Conn) sql.DB.(Begin|BeginTx|Conn|Beginx|MustBegin|BeginTxx|MustBeginTx|Connx|Unsafe) database/sql.DB
      github.com/jmoiron/sqlx.(DB|Tx|Conn|Open|Connect|ConnectContext|MustConnect|MustOpen|NewDb|Ext|ExtContext)
    is: sql.DB
  - name: (gorm.io/gorm|github.com/jinzhu/gorm).(DB|Open) gorm.DB.(Model|Table|Where|Or|Not|Select|Order|Group|Having|Joins|Preload|Limit|Offset|Debug|Begin|Session|WithContext|Unscoped)
      gorm.DB.(Clauses|Scopes|Omit|Distinct|InnerJoins|Attrs|Assign|Set|Count)
    is: gorm.DB
sources:
  - name: sql.DB.*.Scan database/sql.(Row|Rows).Scan
    into: 0+
    origin: stored
  - name: gorm.DB.(First|Find|Last|Take) sql.DB.(Get|Select)
    into: 0
    origin: stored
sinks:
  - class: mass-assignment
    call: gorm.DB.(Updates|UpdateColumns)
    form: keys
  - class: sql
    call: sql.DB.(Query|QueryRow|Exec|Prepare|Queryx|QueryRowx|MustExec|NamedExec|NamedQuery|Preparex|PrepareNamed)
      gorm.DB.(Raw|Exec|Where|Or|Not|Select|Order|Group|Having|Joins|InnerJoins|Table|Distinct|Pluck) gorm.io/gorm.Expr
      github.com/*beego*/orm.*.Raw github.com/jackc/pgx*.Batch.Queue
    form: text
  - class: sql
    set: gorm.io/gorm/clause.(Expr|NamedExpr).SQL
  - class: sql
    set: gorm.io/gorm/clause.(Column|Table).Name
    when: 1.Raw=true
  - class: sql
    call: .(Where|AndWhere|OrWhere|WhereOr|Having|OrderBy|GroupBy)
    form: text
    when: looks=built
  - class: sql
    call: sql.DB.(QueryContext|QueryRowContext|ExecContext|PrepareContext|QueryxContext|QueryRowxContext|NamedExecContext|NamedQueryContext|MustExecContext|PreparexContext|PrepareNamedContext|Get|Select)
      github.com/jackc/pgx*.(Query|QueryRow|Exec) gorm.DB.(First|Find|Last|Take|Delete|Preload|FirstOrCreate|FirstOrInit)
    args: 1
    form: text
  - class: sql
    call: sql.DB.(GetContext|SelectContext)
    args: 2
    form: text
  - class: sql
    call: .(Query|QueryRow|Exec|Prepare|Raw|Queryx|MustExec)
    form: text
    when: looks=sql
  - class: sql
    call: .(Query|QueryRow|Exec|Raw)
    form: text
    when: receiver=*db|tx
  - class: sql
    call: .(QueryContext|QueryRowContext|ExecContext|PrepareContext)
    args: 1
    form: text
    when: looks=sql
  - class: nosql
    call: go.mongodb.org/mongo-driver/mongo.*.(Find|FindOne|UpdateOne|UpdateMany|DeleteOne|DeleteMany)
    args: 1
    form: keys
  - class: nosql
    key: $where
sanitizers:
  - class: sql
    call: github.com/lib/pq.(QuoteIdentifier|QuoteLiteral)
    only: outside-quotes
propagators:
  - call: github.com/jmoiron/sqlx.(In|Named) sql.DB.(Rebind|BindNamed)
    from: 0
  - call: github.com/jmoiron/sqlx.(Rebind|BindNamed)
    from: 1
