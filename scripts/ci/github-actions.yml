# Copy to .github/workflows/redfuzz.yml. As it stands it fuzzes in redfuzz's own repository.
# Elsewhere, give the first checkout `repository:` and `ref:` of redfuzz, and set SUBJECT.
name: redfuzz

on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

env:
  SUBJECT: builtin
  # Case files of findings that are known, and do not fail the job.
  BASELINE: redfuzz-baseline

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: scripts/run --version
      - run: cpack -G DEB --config build/CPackConfig.cmake -B package
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: package/*.deb

  pull-request:
    if: github.event_name == 'pull_request'
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: package
      - run: sudo apt-get update && sudo apt-get install -y ./redfuzz_*.deb
      # A fixed seed and count: the result changes only when the code does.
      - run: |
          mkdir -p "$BASELINE"
          redfuzz fuzz --subject "$SUBJECT" --seed 1 --cases 20000 --time 5m --keep-going \
            --baseline "$BASELINE" --out results --markdown "$GITHUB_STEP_SUMMARY"
      - if: failure()
        run: redfuzz report results
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: results
          path: results

  nightly:
    if: github.event_name != 'pull_request'
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        shard: [0, 1, 2, 3]
    env:
      SHARD: ${{ matrix.shard }}/${{ strategy.job-total }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: package
      - run: sudo apt-get update && sudo apt-get install -y ./redfuzz_*.deb
      - run: |
          mkdir -p "$BASELINE"
          redfuzz fuzz --subject "$SUBJECT" --seed "$GITHUB_RUN_ID" --time 30m --keep-going \
            --shard "$SHARD" --baseline "$BASELINE" --out results
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: results

  merge:
    if: ${{ !cancelled() && needs.nightly.result != 'skipped' }}
    needs: nightly
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
      - run: sudo apt-get update && sudo apt-get install -y ./package/redfuzz_*.deb
      - run: redfuzz merge shard-* --out results --markdown "$GITHUB_STEP_SUMMARY"
      - if: always()
        run: redfuzz report results
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: results
          path: results
