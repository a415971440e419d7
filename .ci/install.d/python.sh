# The interpreter that tests find first on PATH.
python3 -m venv .
bin/pip install --quiet --disable-pip-version-check pytest coverage
