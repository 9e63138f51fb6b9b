# This workflow has passed actionlint, but has never been run. Nothing has been tried on Windows or macOS.
name: Checks

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-latest
    # The .deb depends on the libraries that it was built against, so it is built on the oldest release.
    container:
      image: python:3.11-bookworm
      options: --init
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Test, lint and try the wheel
        run: .ci/run
      - name: Build
        if: ${{ !cancelled() }}
        run: python packaging/build.py
      - name: Install and try the package
        run: |
          apt-get update -q
          apt-get install -qy --no-install-recommends ./dist/quotetrail_*.deb
          python packaging/trial.py /usr/bin/quotetrail
      - uses: actions/upload-artifact@v4
        with:
          name: quotetrail-debian
          path: dist/*.deb

  desktop:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1" # Tests read and write their files as UTF-8.
    steps:
      - name: Keep the line ends of test files
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - name: Test
        run: python packaging/bootstrap.py test
      - name: Try the wheel
        if: ${{ !cancelled() }}
        run: python packaging/bootstrap.py wheel
      - name: Build
        if: ${{ !cancelled() }}
        run: python packaging/build.py
      - name: Pack, since an artifact loses links and permissions
        run: tar -czf quotetrail.tar.gz -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: quotetrail-${{ matrix.system }}
          path: quotetrail.tar.gz
