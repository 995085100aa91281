/* eslint-disable -- odd code is the point */
// Functions and statements that have few tokens for a source map to point at.
export const first = () => 1;
export default function () {
  return 2;
}
class Counter {
  static make = () => new Counter();
  value = 0;
  bump = () => {
    this.value++;
  };
}
const table = {
  method() {
    return 3;
  },
  field: function () {
    return 4;
  },
  curried: () => () => 5,
  empty: () => {},
};
function fallback(get = () => 6): number {
  return get();
}
export function all(): void {
  let seen = 0;
  Counter.make().bump();
  table.method();
  table.field();
  table.curried()();
  table.empty();
  fallback();
  for (let i = 0; i < 3; i++) {
    seen++;
    if (i === 0) {
      continue;
    }
    break;
  }
  for (;;) break;
  return;
}
