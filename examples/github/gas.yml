# Copy this to .github/workflows/. It takes movegas from a submodule at tools/movegas, and the package
# from contracts/. Add a step that installs your pinned Aptos CLI, or commit the package's test build.
name: gas

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write

jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true

      - id: gas
        uses: ./tools/movegas
        with:
          package-dir: contracts
          tolerance: gas=1% storage=0

      # A fork's token cannot write, so there the step's summary and the annotations must do.
      - name: Comment on the pull request
        if: >-
          !cancelled() && steps.gas.outputs.summary != '' &&
          github.event.pull_request.head.repo.full_name == github.repository
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          SUMMARY: ${{ steps.gas.outputs.summary }}
        run: gh pr comment "$NUMBER" --body-file "$SUMMARY" --edit-last --create-if-none

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gas
          path: gas-gate
