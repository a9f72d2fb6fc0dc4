# A tag such as v0.2.0 makes a draft release, and publishes to npm if the repository's variable PUBLISH_TO_NPM is `true`.
# Started by hand, it builds, tries and packs everything, and publishes nothing.
name: Release

on:
  push:
    tags: ["v[0-9]*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # Each on its own kind of machine: the TLS library is partly C, and macOS's frameworks are only there.
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The container fixes how old a glibc the binary runs on, whatever the runner has.
          - { platform: linux-x64, runner: ubuntu-24.04, container: "rust:1.95-bookworm" }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm, container: "rust:1.95-bookworm" }
          - { platform: macos-x64, runner: macos-15-intel }
          - { platform: macos-arm64, runner: macos-15 }
          # Otherwise it would need Visual C++'s runtime installed.
          - { platform: windows-x64, runner: windows-2025, suffix: .exe, rustflags: -C target-feature=+crt-static }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      RUSTFLAGS: ${{ matrix.rustflags }}
    steps:
      # The binary embeds files, which must have the same line endings everywhere.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update
      - name: Compare the tag with Cargo.toml
        if: github.event_name == 'push'
        run: |
          grep -qxF "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml ||
            { echo "::error::Cargo.toml does not have the version of $GITHUB_REF_NAME"; exit 1; }
      - run: cargo build --locked --profile dist --features semantic
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: target/dist/meridian-tui${{ matrix.suffix }}
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: actions/download-artifact@v7
        with:
          pattern: "*-*64"
          path: target/binaries
      - name: Pack for npm
        run: |
          # Artifacts lose their modes.
          chmod +x target/binaries/*/*
          binaries=()
          for platform in $(node -p 'Object.keys(require("./npm/package/platforms.json")).join(" ")'); do
            binaries+=("$platform=$(echo target/binaries/"$platform"/*)")
          done
          node npm/pack.mjs "${binaries[@]}"
      - run: sudo apt-get update && sudo apt-get install --yes tmux
      - run: SEMANTIC=1 tests/package target/binaries/linux-x64/meridian-tui
      - uses: actions/upload-artifact@v7
        with:
          name: npm
          path: target/npm/*.tgz
          if-no-files-found: error

  try:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: macos-x64, runner: macos-15-intel }
          - { platform: macos-arm64, runner: macos-15 }
          - { platform: windows-x64, runner: windows-2025 }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/setup-node@v7
        with:
          node-version: 24
      - uses: actions/download-artifact@v7
        with:
          name: npm
      - name: Install, and set up a project
        run: |
          npm install --global --offline ./meridian-tui-[0-9]*.tgz ./meridian-tui-${{ matrix.platform }}-*.tgz
          git init project
          cd project
          meridian-tui --version
          meridian-tui init
          meridian-tui doctor

  archive:
    needs: try
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          pattern: "*-*64"
          path: target/binaries
      - uses: actions/download-artifact@v7
        with:
          name: npm
          path: target/npm
      - uses: goreleaser/goreleaser-action@v7
        with:
          # The one that .goreleaser.yaml was tried with.
          version: v2.11.2
          args: release --clean ${{ github.event_name != 'push' && '--snapshot' || '' }}
        env:
          GITHUB_TOKEN: ${{ github.token }}

  publish:
    needs: archive
    if: github.event_name == 'push' && vars.PUBLISH_TO_NPM == 'true'
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/setup-node@v7
        with:
          node-version: 24
          # Only with this does the action hand npm the token.
          registry-url: https://registry.npmjs.org
      - uses: actions/download-artifact@v7
        with:
          name: npm
      - name: Publish the binaries, and then what depends on them
        env:
          NODE_AUTH_TOKEN: ${{ secrets.NPM_TOKEN }}
        run: |
          version=${GITHUB_REF_NAME#v}
          if [[ $version == *-* ]]; then tag=next; else tag=latest; fi
          for file in meridian-tui-[a-z]*.tgz "meridian-tui-$version.tgz"; do
            # An earlier run may have got halfway, and npm takes a version only once.
            [ -z "$(npm view "${file%"-$version.tgz"}@$version" version 2>/dev/null)" ] || continue
            npm publish "./$file" --tag "$tag"
          done
