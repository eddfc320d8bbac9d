name: Surety audit
description: Shows, for each requirement of a spec, whether the pull request built and proved it.

inputs:
  spec:
    description: The spec to audit. By default it is found from the branch, commits, files and tests.
    default: ""
  base:
    description: The branch that the change will be merged into. By default, the pull request's.
    default: ""
  trust-sign-offs:
    description: Whether waivers and other sign-offs that arrive with the change count.
    default: "false"
  require-spec:
    description: Whether a change with no spec fails.
    default: "false"
  working-directory:
    description: Where the repository is checked out.
    default: .

outputs:
  conclusion:
    description: verified, verified_with_reservations, not_verified or failed. Empty when no audit could be made.
    value: ${{ steps.audit.outputs.conclusion }}
  reports:
    description: A folder with audit.json, audit.md, audit.html, audit.sarif, audit.junit.xml and audit.intoto.json.
    value: ${{ steps.audit.outputs.reports }}

runs:
  using: composite
  steps:
    - name: Build Surety
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        if [ ! -f dist/cli.cjs ]; then
          npm ci --ignore-scripts --include=dev --no-audit --no-fund
          node scripts/build.js
        fi
    - name: Audit
      id: audit
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_SPEC: ${{ inputs.spec }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_TRUST_SIGN_OFFS: ${{ inputs.trust-sign-offs }}
        INPUT_REQUIRE_SPEC: ${{ inputs.require-spec }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
