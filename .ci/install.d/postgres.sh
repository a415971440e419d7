# A Postgres server, which the tests start themselves. Debian's release pins its version.
need_packages postgresql
servers=(/usr/lib/postgresql/*/bin)
ln -sfn "${servers[-1]}" bin
