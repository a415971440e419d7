name: s-tdd-ee
description: Spec, tests, code and review, each by its own agent, with the gate between them.
max_retries: 3

phases:
  - {name: base, agent: base}
  - {name: principles, agent: principles, depends_on: [base]}
  - {name: spec, agent: analyst, depends_on: [principles]}
  - {name: approval, agent: approval, depends_on: [spec]}
  - {name: tests, agent: tester, depends_on: [approval]}
  - {name: consistency, agent: consistency, depends_on: [tests]}
  - {name: red, agent: red, depends_on: [consistency]}
  - {name: code, agent: coder, depends_on: [red]}
  - {name: gate, agent: gate, depends_on: [code]}
  - {name: review, agent: reviewer, depends_on: [gate]}
  - {name: cleanup, agent: cleanup, depends_on: [review]}
  - {name: final, agent: final, depends_on: [cleanup]}
  - {name: acceptance, agent: acceptance, depends_on: [final]}
