name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run
      - run: scripts/release
      - uses: actions/upload-artifact@v4
        with:
          name: talweg-linux
          path: target/talweg-*.tar.gz

  # The tests that draw compare with Mesa's software adapter, which only Linux has.
  others:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: cargo test --release --locked --lib
      - run: scripts/release
      - uses: actions/upload-artifact@v4
        with:
          name: talweg-${{ matrix.os }}
          path: target/talweg-*.tar.gz
