# Builds the installers and keeps them as the run's artifacts. It publishes nothing.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  ROOST_UPDATE_FEED: ${{ vars.ROOST_UPDATE_FEED }}
  ROOST_HOMEPAGE: ${{ vars.ROOST_HOMEPAGE }}
  ROOST_MAINTAINER: ${{ vars.ROOST_MAINTAINER }}
  ROOST_APP_ID: ${{ vars.ROOST_APP_ID }}
  ROOST_LICENCE: ${{ vars.ROOST_LICENCE }}

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        include:
          # A build runs on its own glibc or a later one, so each uses the oldest Debian that Qt's wheel allows.
          - { runner: ubuntu-24.04, suite: bookworm }
          - { runner: ubuntu-24.04-arm, suite: trixie }
    runs-on: ${{ matrix.runner }}
    container: python:3.11-${{ matrix.suite }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - run: make package
      - name: Install it, and check its version against the tag
        run: |
          apt-get update -qq
          apt-get install -y -qq ./dist/*.deb
          roost --version
          [ "$GITHUB_REF_TYPE" != tag ] || [ "$(roost --version)" = "roost ${GITHUB_REF_NAME#v}" ]
      - uses: actions/upload-artifact@v4
        with: { name: "installers-${{ matrix.runner }}", path: dist/, if-no-files-found: error }

  macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15-intel, macos-15]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with: { persist-credentials: false }
      - uses: actions/setup-python@v5
        with: { python-version: "3.11" }
      - name: Set up signing and notarisation, if the repository has their secrets
        if: vars.ROOST_SIGNING_IDENTITY != ''
        env:
          IDENTITY: ${{ vars.ROOST_SIGNING_IDENTITY }}
          CERTIFICATE: ${{ secrets.MACOS_CERTIFICATE }}
          CERTIFICATE_PASSWORD: ${{ secrets.MACOS_CERTIFICATE_PASSWORD }}
          APPLE_ID: ${{ secrets.APPLE_ID }}
          APPLE_PASSWORD: ${{ secrets.APPLE_PASSWORD }}
          APPLE_TEAM: ${{ secrets.APPLE_TEAM }}
        run: |
          keychain=$RUNNER_TEMP/signing.keychain-db
          password=$(uuidgen)
          security create-keychain -p "$password" "$keychain"
          security set-keychain-settings -lut 7200 "$keychain"
          security unlock-keychain -p "$password" "$keychain"
          security list-keychains -d user -s "$keychain"
          printf %s "$CERTIFICATE" | base64 --decode >"$RUNNER_TEMP/signing.p12"
          security import "$RUNNER_TEMP/signing.p12" -k "$keychain" -P "$CERTIFICATE_PASSWORD" -T /usr/bin/codesign
          rm "$RUNNER_TEMP/signing.p12"
          security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain" >/dev/null
          echo "ROOST_SIGNING_IDENTITY=$IDENTITY" >>"$GITHUB_ENV"
          if [ -n "$APPLE_ID" ]; then
            xcrun notarytool store-credentials roost \
              --apple-id "$APPLE_ID" --password "$APPLE_PASSWORD" --team-id "$APPLE_TEAM"
            echo ROOST_NOTARY_PROFILE=roost >>"$GITHUB_ENV"
          fi
      - run: make package
        env:
          OPENSSL_STATIC: "1" # cryptography has no wheel for Intel, and a shared OpenSSL would clash with Python's
      - run: build/package/built/Roost.app/Contents/MacOS/roost --version
      - uses: actions/upload-artifact@v4
        with: { name: "installers-${{ matrix.runner }}", path: dist/, if-no-files-found: error }

  checksums:
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/download-artifact@v4
        with: { pattern: installers-*, merge-multiple: true }
      - run: |
          cat ./*.sha256 >SHA256SUMS
          sha256sum --check SHA256SUMS
      - uses: actions/upload-artifact@v4
        with: { name: checksums, path: SHA256SUMS }
