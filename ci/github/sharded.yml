# A workflow that splits `trueup check` over four machines. It expects trueup among the project's npm dependencies.
name: trueup
on: pull_request
permissions:
  contents: read
env:
  BASE: ${{ github.event.pull_request.base.sha }}

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      # The verdict is the merge's to give.
      - run: npx --no-install trueup check --since "$BASE" --shard "$SHARD/$SHARDS" --json >"$RUNNER_TEMP/shard-$SHARD.json" || true
      - uses: actions/upload-artifact@v4
        with:
          name: trueup-shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/shard-${{ matrix.shard }}.json

  merge:
    needs: shard
    # A skipped job would count as passing, so it runs when a shard failed too.
    if: ${{ always() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: npm ci
      - uses: actions/download-artifact@v5
        with:
          pattern: trueup-shard-*
          merge-multiple: true
          path: ${{ runner.temp }}/shards
      - run: |
          npx --no-install trueup merge "$RUNNER_TEMP"/shards/*.json --format markdown >>"$GITHUB_STEP_SUMMARY" || true
          npx --no-install trueup merge "$RUNNER_TEMP"/shards/*.json --format github
