# GoReleaser makes the archives, their checksums and a draft release, of binaries that .github/workflows/release.yml has
# built. It finds the repository through git's remote.
version: 2
project_name: meridian-tui
dist: target/release-files

# Its own Rust builder knows only the `release` profile, and its free edition builds every platform on one machine.
builds:
  - builder: rust
    skip: true

archives:
  - id: linux-x64
    meta: true
    name_template: "meridian-tui-{{ .Version }}-linux-x64"
    formats: [tar.gz]
    files:
      - { src: target/binaries/linux-x64/meridian-tui, strip_parent: true, info: { mode: 0755 } }
      - LICENSE
      - CHANGELOG.md
  - id: linux-arm64
    meta: true
    name_template: "meridian-tui-{{ .Version }}-linux-arm64"
    formats: [tar.gz]
    files:
      - { src: target/binaries/linux-arm64/meridian-tui, strip_parent: true, info: { mode: 0755 } }
      - LICENSE
      - CHANGELOG.md
  - id: macos-x64
    meta: true
    name_template: "meridian-tui-{{ .Version }}-macos-x64"
    formats: [tar.gz]
    files:
      - { src: target/binaries/macos-x64/meridian-tui, strip_parent: true, info: { mode: 0755 } }
      - LICENSE
      - CHANGELOG.md
  - id: macos-arm64
    meta: true
    name_template: "meridian-tui-{{ .Version }}-macos-arm64"
    formats: [tar.gz]
    files:
      - { src: target/binaries/macos-arm64/meridian-tui, strip_parent: true, info: { mode: 0755 } }
      - LICENSE
      - CHANGELOG.md
  - id: windows-x64
    meta: true
    name_template: "meridian-tui-{{ .Version }}-windows-x64"
    formats: [zip]
    files:
      - { src: target/binaries/windows-x64/meridian-tui.exe, strip_parent: true, info: { mode: 0755 } }
      - LICENSE
      - CHANGELOG.md

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: target/npm/*.tgz

# CHANGELOG.md says what changed.
changelog:
  disable: true

release:
  draft: true
  replace_existing_draft: true
  prerelease: auto
  extra_files:
    - glob: target/npm/*.tgz
