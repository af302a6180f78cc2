# Runs a suite in four shards, and merges their results into one report.
# Copy it to .github/workflows/, and set the repository variable HAG_IMAGE to an image that has hag and Chromium.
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
    container:
      image: ${{ vars.HAG_IMAGE }}
      options: --user root
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    env:
      SHARD: ${{ matrix.shard }}
      SHARDS: ${{ strategy.job-total }}
      HAG_SECRET_PASSWORD: ${{ secrets.TEST_PASSWORD }}
    steps:
      - uses: actions/checkout@v4
      # hag's own time limit comes first, so that a run that hangs still writes its report.
      - run: hag run tests --shard "$SHARD/$SHARDS" --jobs 2 --retries 2 --run-timeout 25m --json "shards/$SHARD.json"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shards/
          overwrite: true

  report:
    needs: test
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    container:
      image: ${{ vars.HAG_IMAGE }}
      options: --user root
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - run: hag report shards --html report.html --junit junit.xml
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: |
            report.html
            junit.xml
          overwrite: true
