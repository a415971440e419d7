# goreleaser release --snapshot --clean
# The parsers are C, so each platform's archive is built on that platform.
version: 2
project_name: lingflow

before:
  hooks:
    - scripts/completions

builds:
  - main: ./cmd/lingflow
    targets: [linux_amd64]
    env: [CGO_ENABLED=1]
    flags: [-trimpath]
    # Linked statically, it needs no particular C library and starts sooner.
    tags: [netgo, osusergo]
    ldflags: ["-s -w -linkmode=external -extldflags=-static -X github.com/lingflow/lingflow/internal/version.stamped={{ .Version }}"]

archives:
  - formats: [tar.gz]
    files: [LICENSE, README.md, CHANGELOG.md, "completions/*", "docs/**/*.md", "docs/*.md", "docs/images/*", "schemas/*.json", "examples/**",
      example_test.go, "internal/workflow/presets/*", "internal/flow/model/builtin/**"] # the manual links to these

changelog:
  disable: true
