# Checks the types of the Python that lingflow ships.
python3 -m venv .
bin/pip install --quiet --disable-pip-version-check mypy==2.5.0 pytest==9.2.0
