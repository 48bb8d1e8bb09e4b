version: "2"

run:
  build-tags: [integration]

formatters:
  enable: [gofmt]

linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, forbidigo, misspell, nilerr, revive, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
    rules:
      - { path: '^main\.go$|_test\.go$', linters: [forbidigo] }
      - { path: '_test\.go$', linters: [depguard] }
  settings:
    forbidigo:
      forbid:
        - { pattern: '^(os\.Exit|log\.Fatal.*)$', msg: only main exits }
    depguard:
      # Imports run one way: commands -> serve, compare -> pipeline, paging -> export ->
      # bookmarkgen -> segment -> ingest. The leaves are text, llm and disk.
      rules:
        leaves:
          files: ["**/internal/text/**", "**/internal/llm/**", "**/internal/disk/**"]
          list-mode: lax
          allow: [dogear/internal/disk, dogear/internal/text, dogear/internal/llm, dogear/internal/secret]
          deny: [{ pkg: dogear/, desc: a leaf imports only leaves }]
        ingest:
          files: ["**/ingest/**"]
          list-mode: lax
          allow: [dogear/internal/disk, dogear/internal/text]
          deny: [{ pkg: dogear/, desc: imports run one way }]
        segment:
          files: ["**/segment/**"]
          list-mode: lax
          allow: [dogear/ingest, dogear/internal/text]
          deny: [{ pkg: dogear/, desc: imports run one way }]
        bookmarkgen:
          files: ["**/bookmarkgen/**"]
          list-mode: lax
          allow: [dogear/ingest, dogear/segment, dogear/internal/text, dogear/internal/llm]
          deny: [{ pkg: dogear/, desc: imports run one way }]
        export:
          files: ["**/export/**"]
          list-mode: lax
          allow: [dogear/ingest, dogear/segment, dogear/bookmarkgen, dogear/internal/text, dogear/internal/llm, dogear/internal/disk]
          deny: [{ pkg: dogear/, desc: imports run one way }]
        pipeline-and-paging:
          files: ["**/internal/pipeline/**", "**/internal/paging/**"]
          list-mode: lax
          deny:
            - { pkg: dogear/commands, desc: imports run one way }
            - { pkg: dogear/internal/serve, desc: imports run one way }
            - { pkg: dogear/internal/compare, desc: imports run one way }
        serve-and-compare:
          files: ["**/internal/serve/**", "**/internal/compare/**"]
          list-mode: lax
          deny: [{ pkg: dogear/commands, desc: imports run one way }]
