# Runs a suite in four shards, and merges their results into one report. The runner's own Chrome is the browser.
# Copy this to .github/workflows/ and hag's action.yml to .github/actions/hag/.
# Set the repository variable HAG_PACKAGE to the URL of hag's tarball, or to its path in the repository.
name: Browser tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/hag
        with:
          package: ${{ vars.HAG_PACKAGE }}
          tests: tests
          # hag's own time limit comes first, so that a run that hangs still writes its report.
          arguments: --shard ${{ matrix.shard }}/${{ strategy.job-total }} --jobs 2 --retries 2 --run-timeout 25m
          artifact: shard-${{ matrix.shard }}
        env:
          HAG_SECRET_PASSWORD: ${{ secrets.TEST_PASSWORD }}

  report:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: ./.github/actions/hag
        with:
          package: ${{ vars.HAG_PACKAGE }}
          merge: shard-*
