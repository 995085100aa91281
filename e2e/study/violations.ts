import axe from "axe-core";
import type { Page } from "puppeteer-core";

/** What axe-core finds wrong with a page, as one line for each rule. */
export async function violations(page: Page, context: object): Promise<string[]> {
  await page.evaluate(axe.source);
  const found = (await page.evaluate(`axe.run(${JSON.stringify(context)})`)) as axe.AxeResults;
  return found.violations.map(({ id, nodes }) => `${id}: ${nodes[0]?.html}`);
}
