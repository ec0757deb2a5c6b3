name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  dev:
    name: ./dev ${{ matrix.command }}
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # The tests see to it that children end, and someone has to reap them.
      options: --init
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        command: [test, lint, sanitize, package]
    steps:
      - uses: actions/checkout@v4
      - run: ./dev ${{ matrix.command }}
      - if: matrix.command == 'package'
        uses: actions/upload-artifact@v4
        with:
          name: debian-packages
          path: build/package/*.deb
