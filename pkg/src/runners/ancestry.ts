/** The suites around a test, outermost first. */
export function ancestry<Suite>(
  innermost: Suite | null | undefined,
  parentOf: (suite: Suite) => Suite | null | undefined,
): Suite[] {
  return innermost ? [...ancestry(parentOf(innermost), parentOf), innermost] : [];
}
