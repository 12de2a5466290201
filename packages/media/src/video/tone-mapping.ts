import type { Abilities } from "../plan/plan.ts";
import type { Colour } from "../probe/facts.ts";

/** The brightest light that is kept apart, 1000 nits, over HDR's reference white of 203, which becomes SDR's white. */
const peak = 1000 / 203;

/** Light below this share of white stays as it is. */
const knee = 0.5;

/** From a signal to its light on a display, as a share of 1000 nits, by ITU-R BT.2100. */
function light(transfer: string | undefined, signal: string): string {
  if (transfer === "smpte2084") {
    const root = `pow(${signal},1/78.84375)`;
    return `10*pow(max(${root}-0.8359375,0)/(18.8515625-18.6875*${root}),1/0.15930176)`;
  }
  const bright = `(exp((${signal}-0.55991073)/0.17883277)+0.28466892)/12`;
  return `pow(if(lte(${signal},0.5),pow(${signal},2)/3,${bright}),1.2)`;
}

/** From light, where white is 1, to an SDR signal. Above the knee it bends smoothly, to reach white at the peak. */
function signal(light: string): string {
  const bend = (1 / (1 - knee) - 1 / (peak - knee)).toFixed(4);
  const over = `max(${light}-${knee},0)`;
  return `pow(min(${light},${knee})+${over}/(1+${bend}*${over}),1/2.4)`;
}

/** Applies a function of the range 0 to 1 to red, green and blue, by a table. */
function curve(of: (value: string) => string): string {
  const table = `'maxval*min(${of("(val/maxval)")},1)+0.5'`;
  return `lutrgb=r=${table}:g=${table}:b=${table}`;
}

/** From the linear light of wide primaries to that of BT.709's. */
const gamuts: Record<string, string | undefined> = {
  bt2020: "rr=1.6605:rg=-0.5877:rb=-0.0728:gr=-0.1246:gg=1.1329:gb=-0.0083:br=-0.0181:bg=-0.1006:bb=1.1187",
  smpte431: "rr=1.1575:rg=-0.155:rb=-0.0026:gr=-0.0415:gg=1.0456:gb=-0.0041:br=-0.0181:bg=-0.0786:bb=1.0966",
  smpte432: "rr=1.2249:rg=-0.2249:gr=-0.0421:gg=1.0421:br=-0.0197:bg=-0.0786:bb=1.0983",
};

function withZimg({ transfer, matrix, primaries, range }: Colour): string[] {
  return [
    `setparams=color_trc=${transfer}:colorspace=${matrix}:color_primaries=${primaries}:range=${range}`,
    // In one step, as each pass over frames of floats is dear.
    "zscale=t=linear:npl=203:p=bt709",
    "format=gbrpf32le",
    `tonemap=mobius:param=${knee}:peak=${peak.toFixed(2)}:desat=0`,
    "zscale=t=bt709:m=bt709:r=tv",
  ];
}

/** Goes by tables to linear light and back, and between them to the primaries of BT.709. */
function throughLight(
  { matrix, primaries = "", range }: Colour,
  toLight: string,
  toSignal: string,
): string[] {
  const gamut = gamuts[primaries];
  return [
    // Later versions of the scaler would act on these tags themselves.
    `setparams=colorspace=${matrix}:range=${range}:color_primaries=bt709:color_trc=bt709`,
    "scale=flags=bilinear+accurate_rnd+full_chroma_int",
    "format=gbrp16le",
    toLight,
    ...(gamut ? [`colorchannelmixer=${gamut}`] : []),
    toSignal,
    "scale=out_color_matrix=bt709:out_range=tv",
  ];
}

/** For builds without zimg, such as Homebrew's. Tables bend each primary by itself, so highlights come out paler. */
function withTables(colour: Colour): string[] {
  const toLight = curve((value) => light(colour.transfer, value));
  return throughLight(
    colour,
    toLight,
    curve((value) => signal(`${value}*${peak.toFixed(4)}`)),
  );
}

export function isWideGamut({ primaries = "" }: Colour): boolean {
  return gamuts[primaries] !== undefined;
}

/** From SDR in wide primaries to 8-bit 4:2:0 in BT.709. A JPEG, and many a player, would show it washed out. */
export function gamutMapping(colour: Colour): string[] {
  const gamma = colour.transfer === "iec61966-2-1" ? 2.2 : 2.4;
  const power = (exponent: number) => curve((value) => `pow(${value},${exponent.toFixed(4)})`);
  return [
    ...throughLight(colour, power(gamma), power(1 / gamma)),
    "format=yuv420p",
    "setparams=colorspace=bt709:range=tv",
  ];
}

/** From HDR to 8-bit 4:2:0 in BT.709. */
export function toneMapping(colour: Colour, { filters }: Abilities): string[] {
  const { transfer, matrix = "bt2020nc", primaries = "bt2020", range = "tv" } = colour;
  return [
    ...(filters.has("zscale") ? withZimg : withTables)({ transfer, matrix, primaries, range }),
    "format=yuv420p",
    "setparams=colorspace=bt709:range=tv",
    // Encoders would write the source's HDR metadata into the SDR stream.
    "sidedata=mode=delete",
  ];
}
