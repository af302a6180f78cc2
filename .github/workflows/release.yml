# Builds the packages and tries one. For a tag, it attaches them to a draft release. Nothing goes to a registry.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    outputs:
      version: ${{ steps.version.outputs.version }}
    defaults:
      run:
        shell: bash
    steps:
      - name: Install git and micromamba
        run: |
          apt-get update -qq
          apt-get install -qq --no-install-recommends bzip2 ca-certificates curl git
          curl --fail --silent --show-error --location https://micro.mamba.pm/api/micromamba/linux-64/2.9.0 |
            tar --extract --bzip2 --directory /usr/local bin/micromamba
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: ./dev package
      - name: Check the version, and list the checksums
        id: version
        working-directory: build/dist
        run: |
          version=$(dpkg-deb --field hag_*.deb Version)
          if [[ $GITHUB_REF_TYPE == tag && $GITHUB_REF_NAME != "v$version" ]]; then
            echo "::error::The packages have version $version, so the tag must be v$version."
            exit 1
          fi
          sha256sum -- hag-*.tar.gz hag-*.whl hag-*.tgz hag_*.deb >SHA256SUMS
          echo "version=$version" >>"$GITHUB_OUTPUT"
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: build/dist/
          if-no-files-found: error

  # On another system than the one that built it, and as a user who is not root.
  try:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v8
        with:
          name: packages
          path: dist
      - uses: ./
        with:
          package: dist/hag-${{ needs.build.outputs.version }}-linux-x86_64.tar.gz
          tests: examples/account
        env:
          HAG_SECRET_PASSWORD: open-sesame # The example shop's.

  draft:
    needs: try
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: packages
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --title "hag $GITHUB_REF_NAME" --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
