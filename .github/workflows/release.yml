# A tag such as v1.2.3 publishes that version. docs/contributing.md lists the settings it needs.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

concurrency: release

jobs:
  build:
    runs-on: ubuntu-latest
    outputs:
      final: ${{ steps.version.outputs.final }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - name: Check that the tag names the version
        id: version
        run: |
          version=$(python -c 'import wamp_py; print(wamp_py.__version__)')
          test "$GITHUB_REF_NAME" = "v$version"
          if [[ "$version" =~ ^[0-9.]+$ ]]; then echo "final=true" >> "$GITHUB_OUTPUT"; fi
      - run: .ci/run
      - run: make dist
      - uses: actions/upload-artifact@v6
        with:
          name: dist
          path: dist
          if-no-files-found: error
      - name: Take the codex page from the npm package
        run: tar -xzf dist/*.tgz -C "$RUNNER_TEMP"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: ${{ runner.temp }}/package/agent-memory

  pypi:
    needs: build
    runs-on: ubuntu-latest
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: dist
          path: dist
      - name: Keep the wheel and the sdist
        run: rm dist/*.tgz dist/*.zip
      - uses: pypa/gh-action-pypi-publish@release/v1

  npm:
    needs: build
    runs-on: ubuntu-latest
    environment: npm
    permissions:
      id-token: write
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/download-artifact@v7
        with:
          name: dist
          path: dist
      - run: npm publish ./dist/*.tgz --access public --tag "$TAG"
        env:
          TAG: ${{ needs.build.outputs.final && 'latest' || 'next' }}

  github:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: dist
          path: dist
      - name: Attach all four files to a release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          EARLY: ${{ !needs.build.outputs.final }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --generate-notes --prerelease="$EARLY"

  pages:
    needs: build
    # People keep their memories in this page, so it never runs a pre-release.
    if: needs.build.outputs.final
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    permissions:
      pages: write
      id-token: write
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
