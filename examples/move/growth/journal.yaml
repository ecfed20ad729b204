# yaml-language-server: $schema=../../../docs/scenario.schema.json
# Each page has 4,000 bytes, and the chain writes no resource of more than a mebibyte.
accounts:
  author: 100 APT
sizes:
  n: [10, 30, 100]
steps:
  - publish: .
  - repeat: $n
    steps:
      - run: example::journal::write
        args: [{repeat: 400, text: "Dear diary"}]
        measure: write
