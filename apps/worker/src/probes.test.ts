import { FleetError } from "@ffleet/job";
import { expect, onTestFinished, test, vi } from "vitest";
import { Probes } from "./probes.ts";

test("a file that never opens holds up other probes only until its own times out", async () => {
  const deadline = new AbortController();
  const timeouts = vi.spyOn(AbortSignal, "timeout").mockReturnValueOnce(deadline.signal);
  onTestFinished(() => timeouts.mockRestore());
  const openSource = vi.fn((input) =>
    input === "/hung/a.wav" ? new Promise(() => {}) : Promise.reject(new FleetError("INPUT_NOT_FOUND", "")),
  );
  const probes = new Probes({
    budget: { cores: 1 },
    storage: { isRemote: () => false, of: () => ({ openSource }) },
  });

  const codes = ["/hung/a.wav", "/healthy/a.wav"].map((input) =>
    probes.probe({ input, signatures: {} }).catch(({ code }) => code),
  );
  await expect.poll(() => openSource).toHaveBeenCalledOnce();
  deadline.abort();
  expect(await Promise.all(codes)).toEqual(["TIMEOUT", "INPUT_NOT_FOUND"]);
});
