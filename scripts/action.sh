#!/usr/bin/env bash
# The audit step of action.yml: one audit gives the log, the job summary, the annotations and the report files.
set -euo pipefail

reports=$(mktemp -d "$RUNNER_TEMP/surety.XXXXXX")
arguments=(
  --output "json=$reports/audit.json"
  --output "markdown=$reports/audit.md"
  --output "html=$reports/audit.html"
  --output "sarif=$reports/audit.sarif"
  --output "junit=$reports/audit.junit.xml"
  --output "in-toto=$reports/audit.intoto.json"
  --output "github=$reports.annotations"
)
if [ "$INPUT_TRUST_SIGN_OFFS" = true ]; then arguments+=(--trust-sign-offs); fi
if [ "$INPUT_REQUIRE_SPEC" = true ]; then arguments+=(--require-spec); fi
if [ -n "$INPUT_BASE" ]; then arguments+=("--base=$INPUT_BASE"); fi
if [ -n "$INPUT_SPEC" ]; then arguments+=(-- "$INPUT_SPEC"); fi

# The log quotes specs and tests, whose text the runner must not take for workflow commands.
token=$(node -p 'crypto.randomUUID()')
echo "::stop-commands::$token"
status=0
node "$GITHUB_ACTION_PATH/dist/cli.cjs" audit "${arguments[@]}" 2>&1 | tee "$reports.log" || status=$?
echo "::$token::"

if [ ! -f "$reports.annotations" ]; then
  echo '::error title=Surety::The audit could not be made. The job summary has the cause and the fix.'
  { printf '## Surety could not audit this change\n\n' && tr -d '\r' <"$reports.log" | sed 's/^/    /'; } >>"$GITHUB_STEP_SUMMARY"
  exit "$status"
fi

cat "$reports.annotations"
cat "$reports/audit.md" >>"$GITHUB_STEP_SUMMARY"
{
  echo "conclusion=$(node -p 'require(process.argv[1]).data.conclusion' "$reports/audit.json")"
  echo "reports=$reports"
} >>"$GITHUB_OUTPUT"
exit "$status"
