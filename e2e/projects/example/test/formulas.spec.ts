import assert from "node:assert/strict";
import { cellsBetween, columnLetters, columnNumber } from "../src/address.ts";
import { tokenize } from "../src/parser.ts";
import { Sheet } from "../src/sheet.ts";

const shown = (formula) => Sheet.fromRows([[formula]]).text("A1");

describe("addresses", () => {
  it("numbers columns beyond Z", () => assert.equal(columnNumber("AB"), 28));
  it("names columns beyond Z", () => assert.equal(columnLetters(52), "AZ"));
  it("lists a range row by row", () => assert.equal([...cellsBetween("A1", "B2")].join(), "A1,B1,A2,B2"));
  it("takes corners in any order", () => assert.equal([...cellsBetween("A2", "A1")].join(), "A1,A2"));
});

describe("formulas", () => {
  it("ignores spaces and case", () => assert.deepEqual(tokenize(" a1 +2.5"), ["A1", "+", "2.5"]));
  it("multiplies before adding", () => assert.equal(shown("=2+3*4"), "14"));
  it("follows brackets", () => assert.equal(shown("=(2+3)*4"), "20"));
  it("subtracts from left to right", () => assert.equal(shown("=10-3-2"), "5"));
  it("negates", () => assert.equal(shown("=-2*-4"), "8"));
  it("refuses to divide by zero", () => assert.equal(shown("=1/0"), "#DIV/0!"));
  it("reports an open bracket", () => assert.equal(shown("=(1+2"), "#SYNTAX!"));
  it("reports an unknown function", () => assert.equal(shown("=TOTAL(1)"), "#NAME?"));
});

describe("functions", () => {
  it("SUM adds its inputs", () => assert.equal(shown("=SUM(1, 2, 30)"), "33"));
  it("AVERAGE needs a number", () => assert.equal(shown("=AVERAGE(B1:B3)"), "#DIV/0!"));
  it("STDEVP measures spread", () => assert.equal(shown("=STDEVP(2,4,4,4,5,5,7,9)"), "2"));
  it("ROUND keeps some digits", () => assert.equal(shown("=ROUND(10/3, 2)"), "3.33"));
  it("MEDIAN takes the middle", () => assert.equal(shown("=MEDIAN(7, 1, 3)"), "3"));
  it("SMALL counts from 1", () => assert.equal(shown("=SMALL(5, 0)"), "#NUM!"));
  it("LARGE stops at the last value", () => assert.equal(shown("=LARGE(5, 2)"), "#NUM!"));
});
