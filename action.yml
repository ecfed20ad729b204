name: movegas gas gate
description: >-
  Runs a Move package's tests at the chain's prices, and fails if a case costs more than in the
  committed baseline, or ends otherwise.

inputs:
  package-dir:
    description: The folder of the package's Move.toml
    default: .
  baseline:
    description: The baseline's file; by default gas.baseline in the package
    default: ""
  tolerance:
    description: Limits, parted by white space, such as "gas=1% storage=0"; by default nothing may grow
    default: ""
  arguments:
    description: More arguments for `movegas test`, one on each line
    default: ""
  output-dir:
    description: Where the reports go
    default: gas-gate
  movegas:
    description: An installed movegas; by default the action builds its own
    default: ""

outputs:
  summary:
    description: The verdict as Markdown, for a comment on the pull request
    value: ${{ steps.gate.outputs.summary }}
  sarif:
    description: The verdict as SARIF, for code scanning
    value: ${{ steps.gate.outputs.sarif }}
  junit:
    description: The tests and the gate's cases as JUnit XML
    value: ${{ steps.gate.outputs.junit }}
  bmf:
    description: Each case's cost in Bencher's metric format
    value: ${{ steps.gate.outputs.bmf }}

runs:
  using: composite
  steps:
    - name: Build movegas
      if: inputs.movegas == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/build"'
    - name: Run the gate
      id: gate
      shell: bash
      env:
        GATE_PACKAGE: ${{ inputs.package-dir }}
        GATE_BASELINE: ${{ inputs.baseline }}
        GATE_TOLERANCE: ${{ inputs.tolerance }}
        GATE_ARGUMENTS: ${{ inputs.arguments }}
        GATE_OUTPUT: ${{ inputs.output-dir }}
        MOVEGAS: ${{ inputs.movegas }}
      run: '"$GITHUB_ACTION_PATH/examples/github/run-gate"'
