# Publishes a release of all three packages to npm, as their trusted publisher. CONTRIBUTING.md has the steps.
name: publish

on:
  release:
    types: [published]

permissions:
  contents: read
  id-token: write # npm takes this in place of a token, and signs the provenance with it.

jobs:
  publish:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: The tag is each package's version
        run: |
          for folder in . ./packages/*; do
            test "$GITHUB_REF_NAME" = "v$(node -p "require('$folder/package.json').version")"
          done
      - run: npm test
      - name: Publish
        run: |
          npm install --global npm@11 # Trusted publishing needs 11.5.1 or later.
          for folder in . ./packages/*; do
            (cd "$folder" && npm publish --provenance --access public)
          done
