import type { DailyUsage, Usage } from "@ffleet/job";

/** How long a day's totals are kept: over a year, for an annual bill. */
export const usageDays = 400;

const dayMs = 86_400_000;

export const noUsage: Usage = { cpuSeconds: 0, inputSeconds: 0, inputBytes: 0, outputBytes: 0 };

/** Defines `addUsage(job, usage)`, which adds to a job's usage and to its tenant's total for today. */
export const usageLua = `
local function addUsage(job, usage)
  local totals, today = key('usage:' .. job.tenant), math.floor(now / ${dayMs})
  if call('HSETNX', totals, today .. ' cpuSeconds', 0) == 1 then
    for _, field in ipairs(call('HKEYS', totals)) do
      if tonumber(field:match('^%d+')) <= today - ${usageDays} then call('HDEL', totals, field) end
    end
    call('EXPIRE', totals, ${usageDays * 86_400})
  end
  for name, amount in pairs(usage) do
    job.usage[name] = (job.usage[name] or 0) + amount
    call('HINCRBYFLOAT', totals, today .. ' ' .. name, amount)
  end
end`;

/** Sums of fractions gather digits that were never measured. */
export function toUsage(sums: Partial<Usage>): Usage {
  const { cpuSeconds, inputSeconds, inputBytes, outputBytes } = { ...noUsage, ...sums };
  const round = (seconds: number) => Math.round(seconds * 1000) / 1000;
  return { cpuSeconds: round(cpuSeconds), inputSeconds: round(inputSeconds), inputBytes, outputBytes };
}

/** From the fields of `usage:<tenant>`, oldest day first. */
export function toDailyUsage(fields: Record<string, string>): DailyUsage[] {
  const days = new Map<number, Partial<Usage>>();
  for (const [field, amount] of Object.entries(fields)) {
    const [day, name = ""] = field.split(" ");
    days.set(Number(day), { ...days.get(Number(day)), [name]: Number(amount) });
  }
  return [...days]
    .sort(([a], [b]) => a - b)
    .map(([day, sums]) => ({ day: new Date(day * dayMs).toISOString().slice(0, 10), ...toUsage(sums) }));
}
