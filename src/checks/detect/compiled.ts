import { findProgram } from '../../process/find-program.ts';
import type { Ecosystem } from './ecosystem.ts';

/** These tools fetch what they need as they build, so none has a `setup`. */

export const maven: Ecosystem = {
  manifest: /^pom\.xml$/,
  tests(folder) {
    if (!folder.has('pom.xml')) return null;
    const run = `${folder.has('mvnw') ? './mvnw' : 'mvn'} --batch-mode test`;
    const focus = `${run} -Dtest={classes} -Dsurefire.failIfNoSpecifiedTests=false -DfailIfNoTests=false`;
    return { runner: 'Maven', test: { run, report: '**/target/surefire-reports/TEST-*.xml', focus } };
  },
};

export const gradle: Ecosystem = {
  manifest: /^(build|settings)\.gradle(\.kts)?$/,
  tests(folder) {
    if (!folder.files.some((file) => gradle.manifest.test(file))) return null;
    const run = `${folder.has('gradlew') ? './gradlew' : 'gradle'} --no-daemon test`;
    // A filter fails every subproject in which it matches nothing.
    const isOneProject = !folder.files.some((file) => /\/build\.gradle(\.kts)?$/.test(file));
    const focus = isOneProject && { focus: `${run} --tests={class}` };
    return { runner: 'Gradle', test: { run, report: '**/build/test-results/**/TEST-*.xml', ...focus } };
  },
};

export const go: Ecosystem = {
  manifest: /^go\.mod$/,
  tests(folder) {
    if (!folder.has('go.mod')) return null;
    if (!findProgram('gotestsum')) {
      const report = 'go-test.jsonl';
      const of = (packages: string) => `go test -json -count=1 ${packages} > ${report}`;
      return { runner: 'Go', test: { run: of('./...'), report, focus: of('{packages}') } };
    }
    // It also prints the results, for whoever reads the log.
    const command = 'gotestsum --junitfile junit.xml -- -count=1';
    return { runner: 'Go', test: { run: `${command} ./...`, report: 'junit.xml', focus: `${command} {packages}` } };
  },
};

export const cargo: Ecosystem = {
  manifest: /^Cargo\.toml$/,
  tests(folder) {
    if (!folder.has('Cargo.toml')) return null;
    if (!findProgram('cargo-nextest')) {
      const advice = 'Install cargo-nextest, which writes JUnit XML for Rust, and run `surety init --force`.';
      return { runner: 'Cargo', test: { run: 'cargo test --workspace' }, advice };
    }
    // nextest takes the report's name from a config file only.
    const config = '"$TMPDIR/nextest.toml"';
    const run = `echo 'profile.surety.junit.path = "junit.xml"' > ${config} && cargo nextest run --workspace --profile surety --tool-config-file surety:${config}`;
    return { runner: 'Cargo', test: { run, report: 'target/nextest/surety/junit.xml' } };
  },
};
