# The parts of query builders and mappers that take SQL as text. Those that quote a name, as bun's Order does, are left out.
types:
  - name: github.com/Masterminds/squirrel.(And|Or)
    is: slice
  - name: github.com/uptrace/bun.(DB|NewDB|IDB|Tx|Conn)
    is: bun.DB
  - name: (github.com/go-gorp/gorp|gopkg.in/gorp).(DbMap|Transaction|SqlExecutor) gorp.DB.(Begin|WithContext)
    is: gorp.DB
sinks:
  - class: sql
    call: github.com/Masterminds/squirrel.(Expr|Insert|Replace|Update|Delete)
      github.com/Masterminds/squirrel.*.(Where|Having|From|Into|Table|Insert|Replace|Update|Delete|Set|Prefix|Suffix|Column|OrderByClause)
      github.com/Masterminds/squirrel.*.(Join|JoinClause|LeftJoin|RightJoin|InnerJoin|CrossJoin)
      (github.com/uptrace/bun|bun).*.(Where|WhereOr|Having|Join|JoinOn|JoinOnOr|On|Set|Returning|For|DistinctOn|NewRaw|Exec|Query|QueryRow|Prepare)
      (github.com/uptrace/bun|bun|github.com/go-pg/pg).*.(ColumnExpr|TableExpr|ModelTableExpr|GroupExpr|OrderExpr)
      github.com/(uptrace/bun|go-pg/pg).(Safe|SafeQuery)
      entgo.io/ent/dialect/sql.(Raw|Expr|ExprP) entgo.io/ent/dialect/sql.Builder*.(WriteString|S)
      github.com/go-jet/jet/*.(Raw|RawBool|RawInt|RawFloat|RawString|RawTime|RawTimez|RawTimestamp|RawTimestampz|RawDate|RawBytea|RawBlob|RawStatement)
      github.com/doug-martin/goqu.(L|Literal|Func)
      (xorm.io|github.com/go-xorm)/xorm.*.(SQL|Where|And|Or|Select|OrderBy|GroupBy|Having|Exec|Query|QueryString|QueryInterface|QuerySliceString)
      xorm.io/builder.Expr
      github.com/gocraft/dbr.(Expr|SelectBySql|InsertBySql|UpdateBySql|DeleteBySql)
      github.com/gocraft/dbr.*.(Where|Having|OrderBy|OrderAsc|OrderDesc|OrderDir|SelectBySql|InsertBySql|UpdateBySql|DeleteBySql)
      github.com/pocketbase/dbx.NewExp github.com/pocketbase/dbx.*.(NewQuery|SelectOption)
      github.com/*/sqlboiler/queries.Raw
      github.com/*/sqlboiler/queries/qm.(SQL|Where|And|Or|WhereIn|AndIn|OrIn|WhereNotIn|AndNotIn|OrNotIn|OrderBy|GroupBy|Having|From|Distinct|With|For)
      github.com/*/sqlboiler/queries/qm.(InnerJoin|LeftOuterJoin|RightOuterJoin|FullOuterJoin)
      gorp.DB.(Exec|Query|QueryRow|Prepare|SelectInt|SelectNullInt|SelectFloat|SelectNullFloat|SelectStr|SelectNullStr)
    form: text
  - class: sql
    call: github.com/Masterminds/squirrel.Select github.com/Masterminds/squirrel.*.(Select|Columns|OrderBy|GroupBy|Options)
      entgo.io/ent/dialect/sql.*.(OrderBy|GroupBy|Select|AppendSelect)
      github.com/gocraft/dbr.*.(Select|GroupBy) github.com/pocketbase/dbx.*.(Select|AndSelect|OrderBy|AndOrderBy|GroupBy|AndGroupBy)
      github.com/*/sqlboiler/queries/qm.Select github.com/huandu/go-sqlbuilder.Raw
      github.com/huandu/go-sqlbuilder.*.(Where|Having|OrderBy|OrderByAsc|OrderByDesc|GroupBy|Select|SelectMore|From|Join|JoinWithOption|And|Or|SQL|Set)
    args: 0+
    form: text
  - class: sql
    call: github.com/Masterminds/squirrel.*.(Where|Having|SetMap)
    form: keys
  - class: sql
    call: gorp.DB.(Select|SelectOne) bun.DB.(ExecContext|QueryContext|QueryRowContext|PrepareContext) (github.com/uptrace/bun|bun).*.(SetColumn|Value)
      github.com/doug-martin/goqu.(Database|TxDatabase).(ScanStruct|ScanStructs|ScanVal|ScanVals)
    args: 1
    form: text
  - class: sql
    call: (xorm.io|github.com/go-xorm)/xorm.*.Join
    args: 2
    form: text
propagators:
  # A conversion.
  - call: slice github.com/Masterminds/squirrel.(And|Or)
    op: same
  - call: github.com/gocraft/dbr.(Eq|Neq|Gt|Gte|Lt|Lte|Like|NotLike|I)
    op: clean
  - call: xorm.io/builder.(In|NotIn)
    from: 0
