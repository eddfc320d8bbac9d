# Save as .github/workflows/surety.yml, and replace OWNER/surety@COMMIT with your copy of this repository.
name: Surety

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled]

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - id: surety
        uses: OWNER/surety@COMMIT
        with:
          # True only in the run that adding the label starts, so a later push needs a new approval.
          trust-sign-offs: ${{ github.event.label.name == 'sign-offs approved' }}
      - if: ${{ !cancelled() && steps.surety.outputs.reports }}
        uses: actions/upload-artifact@v4
        with:
          name: surety
          path: ${{ steps.surety.outputs.reports }}
