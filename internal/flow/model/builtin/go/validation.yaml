propagators:
  - call: github.com/go-playground/validator.*.Struct
    op: check-tags
    from: 0
