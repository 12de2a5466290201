import { readFileSync } from "node:fs";
import { type EditRequest, mapInputs, messageOf } from "@ffleet/job";
import { usageError } from "../exit.ts";
import { toLocation } from "./locations.ts";

/** The value of `--edit`, with its relative paths made absolute. Its fields are checked with the job's. */
export function readEdit(flag: string): EditRequest {
  let edit: EditRequest;
  try {
    edit = JSON.parse(/^\s*[{[]/.test(flag) ? flag : new TextDecoder().decode(readFileSync(flag)));
  } catch (error) {
    throw usageError(`--edit: expected JSON, or the path of a file that holds it: ${messageOf(error)}`);
  }
  return mapInputs({ preset: "", options: {}, edit }, ({ location }) => toLocation(location)).edit;
}
