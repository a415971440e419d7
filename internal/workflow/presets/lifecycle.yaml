name: lifecycle
description: From spec to ship, with a plan, an architecture review and a security review.
max_retries: 3

phases:
  - {name: base, agent: base}
  - {name: principles, agent: principles, depends_on: [base]}
  - {name: spec, agent: analyst, depends_on: [principles]}
  - {name: approval, agent: approval, depends_on: [spec]}
  - {name: plan, agent: planner, depends_on: [approval]}
  - {name: plan-review, agent: architecture-review, depends_on: [plan]}
  - {name: tests, agent: tester, depends_on: [plan-review]}
  - {name: consistency, agent: consistency, depends_on: [tests]}
  - {name: red, agent: red, depends_on: [consistency]}
  - {name: code, agent: coder, depends_on: [red]}
  - {name: gate, agent: gate, depends_on: [code]}
  # The reviewers run at once, and none sees another's answer. A plan is only the planner's word, so the architect looks again.
  - {name: review, agent: reviewer, depends_on: [gate]}
  - {name: architecture-review, agent: architecture-review, depends_on: [gate]}
  - {name: security-review, agent: security-review, depends_on: [gate]}
  - {name: cleanup, agent: cleanup, depends_on: [review, architecture-review, security-review]}
  - {name: final, agent: final, depends_on: [cleanup]}
  - {name: acceptance, agent: acceptance, depends_on: [final]}
