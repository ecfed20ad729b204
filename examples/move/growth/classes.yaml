# yaml-language-server: $schema=../../../docs/scenario.schema.json
# Steps of every class, which stop working at the limits on execution, IO and memory.
accounts:
  member*: 10 APT
sizes:
  n: [10, 20, 40, 80, 160]
steps:
  - publish: .
  - repeat: $n
    steps:
      - run: example::club::join
        sender: member$i
        args: [5]
        save: {card: example::club::Joined.card}
  - {run: example::club::pay, sender: member0, args: [5], measure: pay}
  - {run: example::club::find, args: [$card], measure: find}
  - {run: example::club::audit, measure: audit}
  - {run: example::league::rank, args: [$n], measure: rank}
  - {run: example::league::play_all, args: [$n], measure: play_all}
  - {run: example::league::print_posters, args: [$n], measure: print_posters}
