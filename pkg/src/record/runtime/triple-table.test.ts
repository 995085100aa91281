import assert from "node:assert/strict";
import { it } from "node:test";
import fc from "fast-check";
import { TripleTable } from "./triple-table.ts";

it("numbers triples as a Map would", () => {
  const part = fc.oneof(fc.integer({ min: -2, max: 3 }), fc.integer());
  const holds = (triples) => {
    const [table, model] = [new TripleTable(), new Map()];
    for (const triple of triples) {
      assert.equal(table.find(...triple), model.get(triple.join()) ?? -1);
      if (!model.has(triple.join())) model.set(triple.join(), model.size);
      const id = table.intern(...triple);
      assert.deepEqual(
        [id, table.part(id, 0), table.part(id, 1), table.part(id, 2)],
        [model.get(triple.join()), ...triple],
      );
    }
  };
  fc.assert(fc.property(fc.array(fc.tuple(part, part, part), { maxLength: 300, size: "max" }), holds), {
    seed: 1,
  });
});
