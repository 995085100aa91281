import assert from "node:assert/strict";
import { Sheet } from "../src/sheet.ts";

describe("a sheet", () => {
  it("keeps text and numbers", () => {
    const sheet = Sheet.fromRows([["Rent", "950"]]);
    assert.deepEqual([sheet.value("A1"), sheet.value("B1")], ["Rent", 950]);
  });

  it("follows references", () => assert.equal(Sheet.fromRows([[4, "=A1*2", "=B1+A1"]]).value("C1"), 12));
  it("takes an empty cell for 0", () => assert.equal(Sheet.fromRows([["=B9+1"]]).value("A1"), 1));
  it("does no sums with text", () => assert.equal(Sheet.fromRows([["x", "=A1+1"]]).text("B1"), "#VALUE!"));
  it("detects a cycle", () => assert.equal(Sheet.fromRows([["=B1", "=A1"]]).text("A1"), "#CYCLE!"));

  it("recalculates after a change", () => {
    const sheet = Sheet.fromRows([[1, "=A1+1"]]);
    assert.equal(sheet.value("B1"), 2);
    sheet.set("A1", 5);
    assert.equal(sheet.value("B1"), 6);
  });
});

describe("a household budget", () => {
  let sheet;
  const calculated = (formula) => {
    sheet.set("F1", formula);
    return sheet.value("F1");
  };

  beforeEach(() => {
    sheet = Sheet.fromRows([
      ["Item", "Price", "Times", "Cost"],
      ["Rent", 950, 1, "=B2*C2"],
      ["Groceries", 62.5, 4, "=B3*C3"],
      ["Bus fares", 2, 40, "=B4*C4"],
      ["Phone", 18, 1, "=B5*C5"],
      ["Heating", 120, 1, "=B6*C6"],
    ]);
  });

  it("totals the costs", () => assert.equal(calculated("=SUM(D2:D6)"), 1418));
  it("leaves the heading out of a count", () => assert.equal(calculated("=COUNT(D1:D6)"), 5));
  it("averages the costs", () => assert.equal(calculated("=AVERAGE(D2:D6)"), 283.6));
  it("gives the rent's share", () => assert.equal(calculated("=ROUND(100*D2/SUM(D2:D6))"), 67));
  it("finds the typical cost", () => assert.equal(calculated("=MEDIAN(D2:D6)"), 120));
  it("finds the lowest price", () => assert.equal(calculated("=SMALL(B2:B6, 1)"), 2));

  it("adds up the two largest costs", () => {
    assert.equal(calculated("=LARGE(D2:D6, 1) + LARGE(D2:D6, 2)"), 1200);
  });
});
