version: "2"

run:
  relative-path-mode: cfg

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, goimports]

linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - gocheckcompilerdirectives
    - gocritic
    - godox
    - intrange
    - makezero
    - nilnesserr
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
    - usetesting
    - wastedassign

  exclusions:
    presets: [std-error-handling]
    rules:
      # The simulation packages take their time and their seeds from the caller.
      - linters: [forbidigo]
        path-except: ^(ecs|gridmap|netcode)/
      - linters: [forbidigo]
        path: (_test\.go$|^gridmap/cmd/)

  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker)$
          msg: this package reads no clock, so take the time as an argument
    gocritic:
      disabled-checks: [ifElseChain]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: blank-imports
        - name: context-keys-type
        - name: dot-imports
        - name: error-return
        - name: error-strings
        - name: errorf
        - name: exported
          arguments: [disableStutteringCheck]
        - name: file-length-limit
          arguments: [{ max: 400 }]
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unexported-return
        - name: unreachable-code
        - name: var-declaration

    # .ci/import-rules proves that each of these fires. Add a case there with a new rule.
    depguard:
      rules:
        json:
          list-mode: lax
          deny:
            - { pkg: encoding/json, desc: use github.com/goccy/go-json }
            - { pkg: github.com/coder/websocket/wsjson, desc: it uses encoding/json and a blocking Close }

        websocket:
          list-mode: lax
          files: [$all, "!$test", "!${base-path}/transport/internal/ws/**"]
          deny:
            - { pkg: github.com/coder/websocket, desc: only transport/internal/ws knows how we use it }

        ecs:
          list-mode: lax
          files: ["${base-path}/ecs/**"]
          allow: [github.com/gridtick/gridtick/ecs]
          deny: &stands-alone
            - { pkg: github.com/gridtick/gridtick, desc: this package must be useful alone }
        gridmap:
          list-mode: lax
          files: ["${base-path}/gridmap/**"]
          allow: [github.com/gridtick/gridtick/gridmap]
          deny: *stands-alone
        netcode:
          list-mode: lax
          files: ["${base-path}/netcode/**"]
          allow: [github.com/gridtick/gridtick/netcode]
          deny: *stands-alone
        transport:
          list-mode: lax
          files: ["${base-path}/transport/**"]
          allow: [github.com/gridtick/gridtick/transport]
          deny: *stands-alone
        room:
          list-mode: lax
          files: ["${base-path}/room/*.go", "!${base-path}/room/*/**", "!$test"]
          allow:
            - github.com/gridtick/gridtick/transport
          deny:
            - { pkg: github.com/gridtick/gridtick, desc: room imports only transport }
        library:
          list-mode: lax
          files: ["${base-path}/room/**"]
          deny:
            - { pkg: github.com/gridtick/gridtick/ecs, desc: game state may live in any store }
            - { pkg: github.com/gridtick/gridtick/examples, desc: the library cannot depend on a game }
        no-networking:
          list-mode: lax
          files: ["${base-path}/ecs/**", "${base-path}/gridmap/**", "${base-path}/netcode/**"]
          deny:
            - { pkg: net, desc: this package does no networking }
        examples:
          list-mode: lax
          files: ["${base-path}/examples/**"]
          deny:
            - { pkg: unsafe, desc: &public examples use the public API alone }
            - { pkg: github.com/gridtick/gridtick/internal, desc: *public }
            - { pkg: github.com/gridtick/gridtick/ecs/internal, desc: *public }
            - { pkg: github.com/gridtick/gridtick/gridmap/internal, desc: *public }
            - { pkg: github.com/gridtick/gridtick/netcode/internal, desc: *public }
            - { pkg: github.com/gridtick/gridtick/transport/internal, desc: *public }
            - { pkg: github.com/gridtick/gridtick/room/internal, desc: *public }

        # A small game must not compile the heavy dependencies, directly or through another package.
        nats:
          list-mode: lax
          files: [$all, "!${base-path}/room/cluster/**", "!${base-path}/examples/zp2/**"]
          deny:
            - { pkg: github.com/nats-io, desc: only room/cluster needs NATS }
        prometheus:
          list-mode: lax
          files: [$all, "!${base-path}/room/admin/**"]
          deny:
            - { pkg: github.com/prometheus, desc: only room/admin needs Prometheus }
        protobuf:
          list-mode: lax
          files: [$all, "!${base-path}/examples/mmo/**"]
          deny:
            - { pkg: google.golang.org/protobuf, desc: only examples/mmo needs protobuf }
        zstd:
          list-mode: lax
          files: [$all, "!${base-path}/gridmap/tiled/**"]
          deny:
            - { pkg: github.com/klauspost/compress, desc: only gridmap/tiled needs zstd }
        quic:
          list-mode: lax
          files: [$all, "!${base-path}/transport/webtransport/**"]
          deny:
            - { pkg: github.com/quic-go, desc: only transport/webtransport needs QUIC }
        jwt:
          list-mode: lax
          files: [$all, "!${base-path}/room/account/**"]
          deny:
            - { pkg: github.com/golang-jwt, desc: only room/account needs JWT }
        drivers:
          list-mode: lax
          files: [$all, "!$test", "!${base-path}/examples/town/**", "!${base-path}/examples/internal/worldbench/**"]
          deny:
            - { pkg: modernc.org/sqlite, desc: &driver a program chooses its own database driver }
            - { pkg: github.com/jackc, desc: *driver }
        heavy-packages:
          list-mode: lax
          files:
            - $all
            - "!$test"
            - "!${base-path}/examples/**"
            - "!${base-path}/docs/tutorial/**"
            - "!${base-path}/gridmap/cmd/**"
            - "!${base-path}/gridmap/mapfile/**"
            - "!${base-path}/room/cmd/**"
            - "!${base-path}/room/load/**"
          allow: [github.com/gridtick/gridtick/room/cluster/relay] # it needs no NATS
          deny:
            - { pkg: github.com/gridtick/gridtick/room/cluster, desc: it brings in NATS }
            - { pkg: github.com/gridtick/gridtick/room/admin, desc: it brings in Prometheus }
            - { pkg: github.com/gridtick/gridtick/transport/webtransport, desc: it brings in QUIC }
            - { pkg: github.com/gridtick/gridtick/room/load, desc: it brings in QUIC }
            - { pkg: github.com/gridtick/gridtick/gridmap/tiled, desc: it brings in zstd }
            - { pkg: github.com/gridtick/gridtick/gridmap/mapfile, desc: it brings in zstd }
