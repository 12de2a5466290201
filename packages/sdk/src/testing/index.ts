export type { FleetLike } from "../client.ts";
export { FakeFleet, type FakeFleetOptions, type FakeResult } from "./fake-fleet.ts";
