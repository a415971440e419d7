- id: lingflow
  name: lingflow check
  description: Judge what is staged, and stop the commit only on a reject.
  entry: lingflow check --staged --fail-on reject
  language: golang
  pass_filenames: false
  always_run: true
