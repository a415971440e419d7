# The frameworks of the sample applications that `lingflow audit --prove` is tested on.
python3 -m venv python
python/bin/pip install --quiet --disable-pip-version-check \
  'flask==3.1.*' 'django==5.2.*' 'fastapi==0.115.*' 'python-multipart==0.0.*' 'requests==2.32.*'
echo '{"private": true}' >package.json
npm install --silent --no-audit --no-fund --save-exact express@4 express-session@1 sql.js@1
# The only SQLite driver that needs no C compiler, and that lingflow's own go.mod already has.
(cd "$REPO" && go mod download modernc.org/sqlite)
