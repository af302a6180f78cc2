# docs/guide/ci.md shows how to use this. It needs no other file, so it can be copied into another repository.
name: Run hag
description: Installs hag, runs a suite of browser tests, and uploads the report.

inputs:
  package:
    description: The path or URL of hag's tarball. Without it, hag must be on PATH.
  sha256:
    description: The tarball's SHA-256. With it, any other file is refused.
  tests:
    description: Scripts, or folders of them. Put quotes around a name that has spaces.
    default: tests
  arguments:
    description: More flags for `hag run`, quoted likewise. Nothing in them is expanded.
  merge:
    description: Run no tests, but merge the reports in the artifacts that match this pattern, such as shard-*.
  artifact:
    description: The name of the artifact that gets report.html, junit.xml and report.json.
    default: hag-report

outputs:
  folder:
    description: The folder that holds those three files.
    value: ${{ steps.prepare.outputs.folder }}

runs:
  using: composite
  steps:
    - name: Install hag
      if: inputs.package != ''
      shell: bash
      env:
        PACKAGE: ${{ inputs.package }}
        SHA256: ${{ inputs.sha256 }}
      run: |
        folder=$(mktemp -d "$RUNNER_TEMP/hag.XXXXXX")
        case $PACKAGE in
          https://* | http://*) curl --fail --silent --show-error --location --globoff --retry 3 --output "$folder/package" "$PACKAGE" ;;
          *) cp -- "$PACKAGE" "$folder/package" ;;
        esac
        if [[ -n $SHA256 && $(sha256sum <"$folder/package") != "${SHA256,,}  -" ]]; then
          echo "::error::The package does not have the SHA-256 that was given."
          exit 1
        fi
        tar --extract --gzip --file "$folder/package" --directory "$folder" --strip-components 1
        "$folder/bin/hag" --version
        echo "$folder/bin" >>"$GITHUB_PATH"

    - name: Make a folder for the report
      id: prepare
      shell: bash
      run: |
        if ! command -v hag >/dev/null; then
          echo "::error::hag is not on PATH. Give this action the path or URL of hag's tarball as its input 'package'."
          exit 1
        fi
        echo "folder=$(mktemp -d "$RUNNER_TEMP/hag-report.XXXXXX")" >>"$GITHUB_OUTPUT"

    - name: Run the tests
      if: inputs.merge == ''
      shell: bash
      env:
        ACTION_TESTS: ${{ inputs.tests }}
        ACTION_ARGUMENTS: ${{ inputs.arguments }}
        ACTION_FOLDER: ${{ steps.prepare.outputs.folder }}
      # xargs splits words and heeds quotes as a shell does, but expands and runs nothing.
      run: |
        printf '%s\n' "$ACTION_ARGUMENTS" -- "$ACTION_TESTS" | xargs printf '%s\0' >"$RUNNER_TEMP/hag-words"
        mapfile -d '' words <"$RUNNER_TEMP/hag-words"
        hag run --html "$ACTION_FOLDER/report.html" --junit "$ACTION_FOLDER/junit.xml" --json "$ACTION_FOLDER/report.json" "${words[@]}"

    - name: Download the shards' reports
      if: inputs.merge != ''
      uses: actions/download-artifact@v8
      with:
        pattern: ${{ inputs.merge }}
        path: ${{ steps.prepare.outputs.folder }}-shards

    - name: Merge them
      if: inputs.merge != ''
      shell: bash
      env:
        FOLDER: ${{ steps.prepare.outputs.folder }}
      run: hag report "$FOLDER-shards" --html "$FOLDER/report.html" --junit "$FOLDER/junit.xml" --json "$FOLDER/report.json"

    - name: Upload the report
      if: ${{ !cancelled() && steps.prepare.outputs.folder != '' }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ steps.prepare.outputs.folder }}
        overwrite: true
