/** The names that a program can depend on: exports, members, technique ids, commands, flags and their choices. */
import { SAMPLE, type Subject } from "./subject.ts";

const COMMANDS = ["record", "rank", "report", "open", "export", "techniques", "evaluate", "site"];
const BUGSJS_COMMANDS = ["info", "checkout", "test", "per-test"].map((name) => `bugsjs ${name}`);

export async function names({ api, browserApi, cli }: Subject): Promise<Record<string, string[]>> {
  const run = await api.load(SAMPLE);
  const members = Object.getOwnPropertyNames(Object.getPrototypeOf(run));
  const flags = [...COMMANDS, ...BUGSJS_COMMANDS].map((command) => [
    `faultlens ${command}`,
    flagsIn(cli(...command.split(" "), "--help").stdout),
  ]);
  return {
    "exports in Node": Object.keys(api),
    "exports in browsers": Object.keys(browserApi),
    "members of a run": members.filter((name) => !["constructor", "handle"].includes(name)),
    techniques: [...new Set(run.techniques().flatMap(({ id, variants }) => [id, ...variants]))],
    faultlens: flagsIn(cli("--help").stdout),
    ...Object.fromEntries(flags),
  };
}

/** Such as `-q`, `--top VALUE` and `--format json`. */
function flagsIn(help: string): string[] {
  return help.split(/\n(?= {2}-)/).flatMap((entry) => {
    const [, short, long, value] = /^ {2}(?:(-\w), )?(--[\w-]+)( <)?/.exec(entry) ?? [];
    const choices = /\(choices:(.*?)(?:default:|\))/s.exec(entry)?.[1]?.match(/[\w-]+/g) ?? [];
    const spellings = [short, long].flatMap((flag) => (flag ? [value ? `${flag} VALUE` : flag] : []));
    return [...spellings, ...choices.map((choice) => `${long} ${choice}`)];
  });
}
