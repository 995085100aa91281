// Each export is run as a test, and its stacks and calls are compared with ones worked out on paper.
function leaf() {}
function cleanUp() {}
function recover() {}

const fib = (n) => {
  return n < 2 ? n : fib(n - 1) + fib(n - 2);
};
exports.recursion = () => void fib(3);

function fail() {
  throw new Error("expected");
}
function guarded() {
  try {
    fail();
    leaf();
  } finally {
    cleanUp();
  }
}
exports.exceptions = () => {
  try {
    guarded();
  } catch {
    recover();
  }
};

function maybe(deeper) {
  if (deeper) leaf();
}
exports.prefixes = function () {
  search: for (let i = 0, last = 3; i < last; i++) {
    switch (i) {
      case 0:
        maybe(false);
        continue search;
      default:
        maybe(true);
        break;
    }
  }
};

class Shape {
  corners = 4;
  constructor(length) {
    this.length = length;
  }
  area() {
    return this.side ** 2;
  }
}
class Square extends Shape {
  constructor(length) {
    leaf();
    super(length);
  }
  get side() {
    return this.length;
  }
  set side(length) {
    this.length = length;
  }
}
exports.classes = () => {
  new Square(2).area();
  new Square(3).side = 4;
};

function* inner() {
  yield 1;
  leaf();
}
function* outer() {
  cleanUp();
  yield;
  yield* inner();
}
function drain(numbers) {
  while (!numbers.next().done);
}
exports.generators = () => {
  const numbers = outer();
  numbers.next();
  recover();
  drain(numbers);
};

async function settle(ticks, fails) {
  do await null;
  while (ticks-- > 0);
  if (fails) throw new Error("expected");
}
class Job {
  async run(ticks, fails) {
    try {
      await settle(ticks, fails);
    } catch {
      this.recover();
    }
    this.step();
  }
  step() {}
  recover() {}
}
exports.interleaving = async () => {
  await Promise.all([new Job().run(5, false), new Job().run(1, true)]);
  cleanUp();
};

async function* produce() {
  for (const value of [1, 2, 3]) {
    await null;
    leaf();
    yield value;
  }
}
async function consume() {
  for await (const value of produce()) if (value === 2) break;
  recover();
}
async function ticker() {
  for await (const tick of [1, 2, 3, 4, 5, 6]) cleanUp(tick);
}
exports.streams = () => Promise.all([consume(), ticker()]);
