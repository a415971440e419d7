propagators:
  - call: javax.validation.constraints.Pattern
    op: admit-match-full
    from: regexp
