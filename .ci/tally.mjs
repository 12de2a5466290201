// Prints the totals in Vitest's JSON report. There is none if the run ended before the tests did.
import { existsSync, readFileSync } from "node:fs";

const [, , file] = process.argv;
const report = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
const { numPassedTests = 0, numFailedTests = 0, testResults = [] } = report;
const hasFailed = ({ status }) => status === "failed";
// A file that cannot be loaded has no test to fail, so it counts as one.
const brokenFiles = testResults.filter(
  (result) => hasFailed(result) && !result.assertionResults.some(hasFailed),
);
console.log(`${numPassedTests} passed, ${numFailedTests + brokenFiles.length} failed`);
