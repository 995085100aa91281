// Taken before any test can replace it.
const { exec } = RegExp.prototype;

/** For matching while a test runs, which may be counting the calls of `test` or `exec`. */
export const plainMatch = (pattern: RegExp, text: string): RegExpExecArray | null => exec.call(pattern, text);
