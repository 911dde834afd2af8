# Builds every platform's binary on its own kind of machine, tries it there, and packs the release. The
# tarballs are the run's artifact: nothing is published.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  binary:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A binary needs the glibc that it was built on, or a later one: hence the old Debian.
          - { platform: linux-x64-gnu, runner: ubuntu-24.04, image: "node:20-bullseye" }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm, image: "node:20-bullseye" }
          - { platform: linux-x64-musl, runner: ubuntu-24.04, image: "node:20-alpine" }
          - { platform: linux-arm64-musl, runner: ubuntu-24.04-arm, image: "node:20-alpine" }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: win32-x64-msvc, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - name: Build and try, in a container
        if: matrix.image
        env:
          IMAGE: ${{ matrix.image }}
        run: docker run --rm --volume "$PWD:/build" --workdir /build "$IMAGE" sh scripts/release/build-in-container.sh
      - uses: actions/setup-node@v4
        if: ${{ !matrix.image }}
        with:
          node-version: 20
      - name: Build and try
        if: ${{ !matrix.image }}
        shell: bash
        run: |
          rustup update stable --no-self-update
          npm start
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.platform }}
          path: native/dumpmill.${{ matrix.platform }}.node
          if-no-files-found: error

  pack:
    needs: binary
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - uses: actions/download-artifact@v4
        with:
          pattern: binary-*
          path: native
          merge-multiple: true
      - run: |
          rustup update stable --no-self-update
          rustup target add wasm32-unknown-unknown
          npm ci --ignore-scripts
          npm run build:js
          npm run build:wasm
          npm run pack:release
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: release/*.tgz
          if-no-files-found: error
