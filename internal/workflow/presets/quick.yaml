workflow:
  name: quick
  description: Code and the gate, for a typo or a one-line change.
  steps:
    - {agent: coder}
    - {name: gate, agent: final}
