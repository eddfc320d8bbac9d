import type { DetectedCheck } from './ecosystem.ts';

const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
const NODE_OPTION_WITH_VALUE =
  /^(-r|-C|--(import|require|(experimental-)?loader|conditions|env-file|test-(concurrency|timeout|(name|skip)-pattern)))$/;

/** Each turns a script's call of its runner into one that writes a report, and one that also takes test files. */
export const RUNNERS: {
  name: string;
  call: RegExp;
  adapt(call: string, uses: (name: string) => boolean): DetectedCheck;
}[] = [
  {
    name: 'Vitest',
    call: /(?<=^| |\/)vitest(\.mjs)?(?= |$)/,
    adapt(call) {
      const once = call
        .replace(/ (--watch(=\w+)?|-w|--run|--ui|--(reporter|outputFile(\.\w+)?)[= ]\S+)(?= |$)/g, '')
        .replace(/(?<=^| |\/)(vitest(?:\.mjs)?)(?: (?:run|watch|dev))?(?= |$)/, '$1 run');
      const run = `${once} --reporter=default --reporter=junit --outputFile=junit.xml`;
      return { run, report: 'junit.xml', focus: `${run.replace(/ --coverage(?= )/, '')} {files}` };
    },
  },
  {
    name: 'Jest',
    call: /(?<=^| |\/)(jest(\.js)?|react-scripts test)(?= |$)/,
    adapt(call, uses) {
      const once = call.replace(/ --watch(All)?(?= |$)/g, '');
      const [run, report] = uses('jest-junit')
        ? [`JEST_JUNIT_OUTPUT_FILE=junit.xml ${once} --reporters=default --reporters=jest-junit`, 'junit.xml']
        : [`${once} --json --outputFile=jest-report.json`, 'jest-report.json'];
      const byPath = /jest(\.js)? [^-]/.test(once) ? '' : ' --runTestsByPath';
      return { run, report, focus: `${run.replace(/ --coverage(?= )/, '')} --coverage=false${byPath} {files}` };
    },
  },
  {
    name: 'node:test',
    call: /(?<=^| )(node|tsx)( \S+)* --test(?= |$)/,
    adapt(call) {
      const reporters = 'spec --test-reporter-destination=stdout --test-reporter=junit --test-reporter-destination';
      const words: string[] =
        call.replace(/ (--watch|--test-reporter(-destination)?[= ]\S+)(?= |$)/g, '').match(WORD) ?? [];
      const start = words.indexOf('--test') + 1;
      words.splice(start, 0, `--test-reporter=${reporters}=junit.xml`);
      const isOption = (word: string, at: number) =>
        at < start || word.startsWith('-') || NODE_OPTION_WITH_VALUE.test(words[at - 1] ?? '');
      return { run: words.join(' '), report: 'junit.xml', focus: `${words.filter(isOption).join(' ')} {files}` };
    },
  },
];
