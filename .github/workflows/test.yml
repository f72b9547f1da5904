# `npm test` on each system, and the speed of each build on ARM.
# The other suites need Debian, and are in .ci/run.
name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
        node: [20, 24]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: ${{ matrix.node }}
      - run: npm test
      # ARM's builds are chosen by a model. This report shows what real processors make of them.
      - if: matrix.node == 24 && runner.arch == 'ARM64'
        shell: bash
        run: npm run --silent bench -- builds --engine 'Node 24' | tee -a "$GITHUB_STEP_SUMMARY"
