version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable: [depguard, errorlint, nilerr, bodyclose, copyloopvar, unconvert, unparam, misspell, revive, gocritic, nolintlint, usestdlibvars]
  settings:
    errcheck:
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    staticcheck:
      # QF1001 would turn !(x >= 0) into x < 0, which is not the same for NaN. The others are off by default.
      checks: [all, -QF1001, -ST1000, -ST1003, -ST1016, -ST1020, -ST1021, -ST1022]
    gocritic:
      disabled-checks: [ifElseChain]
    nolintlint:
      require-explanation: true
      require-specific: true
    # The floors of docs/architecture.md, from the top. Each rule denies one floor to all below it,
    # so a package that no rule names is on the ground.
    depguard:
      rules:
        below-faces:
          files:
            - '**/internal/**'
            - '!$test'
            - '!**/internal/{cli,hook,mcpserver,setup,web}/**'
          deny:
            - pkg: github.com/lingflow/lingflow/internal/cli
            - pkg: github.com/lingflow/lingflow/internal/hook
            - pkg: github.com/lingflow/lingflow/internal/mcpserver
            - pkg: github.com/lingflow/lingflow/internal/setup
            - pkg: github.com/lingflow/lingflow/internal/web
        below-jobs:
          files:
            - '**/internal/**'
            - '!$test'
            - '!**/internal/{cli,hook,mcpserver,setup,web}/**'
            - '!**/internal/{workflow,team,audit,review,debate}/**'
          deny:
            - pkg: github.com/lingflow/lingflow/internal/workflow
            - pkg: github.com/lingflow/lingflow/internal/team
            - pkg: github.com/lingflow/lingflow/internal/audit
            - pkg: github.com/lingflow/lingflow/internal/review
            - pkg: github.com/lingflow/lingflow/internal/debate
        below-judges:
          files:
            - '**/internal/**'
            - '!$test'
            - '!**/internal/{cli,hook,mcpserver,setup,web}/**'
            - '!**/internal/{workflow,team,audit,review,debate}/**'
            - '!**/internal/{gate,agent,report,trace}/**'
          deny:
            - pkg: github.com/lingflow/lingflow/internal/gate
            - pkg: github.com/lingflow/lingflow/internal/agent
            - pkg: github.com/lingflow/lingflow/internal/report
            - pkg: github.com/lingflow/lingflow/internal/trace
        below-checks:
          files:
            - '**/internal/**'
            - '!$test'
            - '!**/internal/{cli,hook,mcpserver,setup,web}/**'
            - '!**/internal/{workflow,team,audit,review,debate}/**'
            - '!**/internal/{gate,agent,report,trace}/**'
            - '!**/internal/check/**'
          deny:
            - pkg: github.com/lingflow/lingflow/internal/check
        below-engines:
          files:
            - '**/internal/**'
            - '!$test'
            - '!**/internal/{cli,hook,mcpserver,setup,web}/**'
            - '!**/internal/{workflow,team,audit,review,debate}/**'
            - '!**/internal/{gate,agent,report,trace}/**'
            - '!**/internal/check/**'
            - '!**/internal/{resolve,routes,flow,redact,testmodel,testrun,impact,mutate,durable,database,spec,expression,citation,compress,schedule,factor,designtokens}/**'
          deny:
            - pkg: github.com/lingflow/lingflow/internal/resolve
            - pkg: github.com/lingflow/lingflow/internal/routes
            - pkg: github.com/lingflow/lingflow/internal/flow
            - pkg: github.com/lingflow/lingflow/internal/redact
            - pkg: github.com/lingflow/lingflow/internal/testmodel
            - pkg: github.com/lingflow/lingflow/internal/testrun
            - pkg: github.com/lingflow/lingflow/internal/impact
            - pkg: github.com/lingflow/lingflow/internal/mutate
            - pkg: github.com/lingflow/lingflow/internal/durable
            - pkg: github.com/lingflow/lingflow/internal/database
            - pkg: github.com/lingflow/lingflow/internal/spec
            - pkg: github.com/lingflow/lingflow/internal/expression
            - pkg: github.com/lingflow/lingflow/internal/citation
            - pkg: github.com/lingflow/lingflow/internal/compress
            - pkg: github.com/lingflow/lingflow/internal/schedule
            - pkg: github.com/lingflow/lingflow/internal/factor
            - pkg: github.com/lingflow/lingflow/internal/designtokens
        below-front-ends:
          files:
            - '**/internal/**'
            - '!$test'
            - '!**/internal/{cli,hook,mcpserver,setup,web}/**'
            - '!**/internal/{workflow,team,audit,review,debate}/**'
            - '!**/internal/{gate,agent,report,trace}/**'
            - '!**/internal/check/**'
            - '!**/internal/{resolve,routes,flow,redact,testmodel,testrun,impact,mutate,durable,database,spec,expression,citation,compress,schedule,factor,designtokens}/**'
            - '!**/internal/{lang,project}/**'
          deny:
            - pkg: github.com/lingflow/lingflow/internal/lang
            - pkg: github.com/lingflow/lingflow/internal/project
        checks-stand-alone:
          files: ['**/internal/check/**', '!$test']
          deny:
            - pkg: github.com/lingflow/lingflow/internal/check/syntax$
            - pkg: github.com/lingflow/lingflow/internal/check/secrets$
            - pkg: github.com/lingflow/lingflow/internal/check/security$
            - pkg: github.com/lingflow/lingflow/internal/check/papertest$
            - pkg: github.com/lingflow/lingflow/internal/check/tamper$
            - pkg: github.com/lingflow/lingflow/internal/check/cleanup$
            - pkg: github.com/lingflow/lingflow/internal/check/architecture$
            - pkg: github.com/lingflow/lingflow/internal/check/design$
        one-door-to-processes:
          files: ['**/internal/**', '!**/internal/{repo,sandbox,testenv}/**', '!$test']
          deny:
            - {pkg: os/exec, desc: start processes through package sandbox}
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/lingflow/lingflow]
