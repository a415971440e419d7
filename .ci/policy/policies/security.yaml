# The policy by which lingflow judges itself. The example and the fixtures have flaws on purpose.
paths:
  exclude: [examples, "**/testdata"]
