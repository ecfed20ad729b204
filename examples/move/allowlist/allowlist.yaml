# yaml-language-server: $schema=../../../docs/scenario.schema.json
accounts:
  example: 1000 APT
  member*: 0
sizes:
  n: [1, 3, 10, 30, 100, 300, 1000, 3000]
steps:
  - publish: vector
  - repeat: $n
    steps:
      - {run: example::allowlist::add, args: [member$i], measure: add}
  - {run: example::allowlist::check, args: [member$(n - 1)], measure: check}
