name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: cargo test --locked --no-fail-fast

  linux-and-windows-files:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - name: Check that the tag names the crate's version
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid | sed 's/.*[#@]//')"
      - uses: mamba-org/setup-micromamba@v3
      - run: sudo apt-get update && sudo apt-get install -y gcc-mingw-w64-x86-64 python3-venv
      - run: scripts/release.sh target/dist
      - uses: actions/upload-artifact@v6
        with:
          name: linux-and-windows
          path: target/dist/tiltbench-*

  macos-wheel:
    if: github.ref_type == 'tag'
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v5
      - run: pipx run maturin build --release --locked --out target/dist
      - uses: actions/upload-artifact@v6
        with:
          name: macos
          path: target/dist/tiltbench-*

  attach:
    needs: [test, linux-and-windows-files, macos-wheel]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum tiltbench-* > SHA256SUMS
      - name: Attach the files to a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes tiltbench-* SHA256SUMS
