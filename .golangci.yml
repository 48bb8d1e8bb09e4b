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
      # Imports run one way, down this list. docs/architecture.md has the map.
      #   commands
      #   serve, compare
      #   pipeline, paging, export/{forget,merge,verify}
      #   update
      #   ticket, search
      #   export, llmlabel
      #   bookmarkgen
      #   segment
      #   ingest, below it ingest/source, and below that ingest/internal
      #   the leaves: text, secret, llm, disk, parallel, table
      rules:
        leaves:
          files: ["**/internal/{text,secret,llm,disk,parallel,table}/**"]
          list-mode: lax
          allow: [dogear/internal/disk, dogear/internal/llm, dogear/internal/text]
          deny: [{ pkg: dogear/, desc: imports run one way }]
        below-ingest:
          files: ["**/ingest/{source,internal}/**"]
          list-mode: lax
          allow: [dogear/ingest/internal, dogear/internal/parallel]
          deny: [{ pkg: dogear/, desc: imports run one way }]
        ingest:
          files: ["**/ingest/*.go"]
          list-mode: lax
          allow: [dogear/ingest/, dogear/internal/parallel]
          deny: [{ pkg: dogear/, desc: imports run one way }]
        segment:
          files: ["**/segment/**", "**/internal/pack/**"]
          list-mode: lax
          allow: [dogear/ingest$, dogear/internal/text]
          deny: [{ pkg: dogear/, desc: imports run one way }]
        bookmarkgen:
          files: ["**/bookmarkgen/**"]
          list-mode: lax
          allow: [dogear/bookmarkgen, dogear/segment, dogear/ingest$, dogear/internal/parallel, dogear/internal/secret, dogear/internal/text]
          deny: [{ pkg: dogear/, desc: imports run one way }, { pkg: github.com/sashabaranov/go-openai, desc: only internal/llm and its callers speak to a model }]
        llmlabel:
          files: ["**/internal/llmlabel/**"]
          list-mode: lax
          allow: [dogear/bookmarkgen$, dogear/segment, dogear/ingest$, dogear/internal/llm, dogear/internal/secret, dogear/internal/text]
          deny: [{ pkg: dogear/, desc: imports run one way }]
        export:
          files: ["**/export/*.go"]
          list-mode: lax
          allow: [dogear/bookmarkgen$, dogear/segment, dogear/ingest$, dogear/internal/pack, dogear/internal/table, dogear/internal/disk, dogear/internal/parallel, dogear/internal/secret, dogear/internal/text]
          deny: [{ pkg: dogear/, desc: imports run one way }, { pkg: github.com/sashabaranov/go-openai, desc: only internal/llm and its callers speak to a model }]
        ticket-and-search:
          files: ["**/internal/{ticket,search}/**"]
          list-mode: lax
          allow: [dogear/export$, dogear/bookmarkgen$, dogear/segment, dogear/ingest$, dogear/internal/pack, dogear/internal/table, dogear/internal/disk, dogear/internal/parallel, dogear/internal/secret, dogear/internal/text]
          deny: [{ pkg: dogear/, desc: imports run one way }, { pkg: github.com/sashabaranov/go-openai, desc: only internal/llm and its callers speak to a model }]
        update:
          files: ["**/internal/update/**"]
          list-mode: lax
          allow: [dogear/export$, dogear/internal/ticket, dogear/internal/search, dogear/internal/llm/replies, dogear/internal/paging/prompt, dogear/bookmarkgen$, dogear/segment, dogear/ingest$, dogear/internal/pack, dogear/internal/table, dogear/internal/disk, dogear/internal/parallel, dogear/internal/secret, dogear/internal/text]
          deny: [{ pkg: dogear/, desc: imports run one way }, { pkg: github.com/sashabaranov/go-openai, desc: only internal/llm and its callers speak to a model }]
        below-export:
          files: ["**/export/{forget,merge,verify}/**"]
          list-mode: lax
          allow: [dogear/internal/update, dogear/export$, dogear/internal/ticket, dogear/internal/search, dogear/internal/llm/replies, dogear/internal/paging/prompt, dogear/bookmarkgen$, dogear/segment, dogear/ingest$, dogear/internal/pack, dogear/internal/table, dogear/internal/disk, dogear/internal/parallel, dogear/internal/secret, dogear/internal/text]
          deny: [{ pkg: dogear/, desc: imports run one way }, { pkg: github.com/sashabaranov/go-openai, desc: only internal/llm and its callers speak to a model }]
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
