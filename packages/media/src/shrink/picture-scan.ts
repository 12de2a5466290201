import type { Hdr } from "@ffleet/job";
import type { Stream } from "../probe/facts.ts";
import { answerArguments } from "../probe/report.ts";
import { agree, fraction, type Inventory } from "./inventory.ts";

/** Asks ffprobe for the lines of a `PictureScan`, for which it decodes every keyframe. */
export function pictureScanArguments({ index }: Stream): string[] {
  return [...answerArguments("default=nw=1", index), "-skip_frame", "nokey", "-show_frames", "-show_streams"];
}

const masteringFields = ["green", "blue", "red", "white_point"]
  .flatMap((point) => [`${point}_x`, `${point}_y`])
  .concat("max_luminance", "min_luminance");

/** By ffprobe's names, what must stay as it is, in words. */
const pictureFields: Record<string, string | undefined> = {
  width: "width",
  height: "height",
  pix_fmt: "pixel format",
  color_range: "colour range",
  color_space: "colour matrix",
  color_primaries: "colour primaries",
  color_transfer: "transfer function",
  max_content: "highest light level",
  max_average: "average light level",
  ...Object.fromEntries(masteringFields.map((name) => [name, `mastering display's ${name}`])),
};

/** Side data that belongs to one encoding, or that is compared by its values. */
const passingData =
  /unregistered|cpb|timecode|panscan|film grain|active format|encoding param|cropping|matrix|mastering|light level/i;

/** What no encode here carries from frame to frame. */
const uncarried: [RegExp, string][] = [
  [/dolby|dovi/i, "Dolby Vision"],
  [/2094.40/i, "HDR10+"],
  [/dynamic.*metadata/i, "dynamic HDR metadata"],
  [/closed.captions/i, "closed captions inside its frames"],
  [/view.id|lcevc/i, "a second layer of video"],
];

export function whyUncarried(sideData: string[], isInterlaced: boolean): string | undefined {
  const found = uncarried.find(([pattern]) => sideData.some((name) => pattern.test(name)))?.[1];
  const lost = found ?? (isInterlaced ? "interlaced frames" : undefined);
  return lost && `it has ${lost}, which an encode would lose`;
}

/** What a video's header and all its keyframes say of its picture. */
export class PictureScan {
  readonly inventory: Inventory = new Map();
  /** The first thing that has more than one value. */
  changing: string | undefined;
  #isInterlaced = false;
  readonly #sideData = new Set<string>();

  /** Why an encode would not keep this picture. */
  get refusal(): string | undefined {
    if (this.changing) return `its ${this.changing} is not the same throughout`;
    return whyUncarried([...this.#sideData], this.#isInterlaced);
  }

  get hdr(): Hdr {
    const of = (field: string) => Number(this.inventory.get(`the ${pictureFields[field]}`) ?? 0);
    const [content, average] = [of("max_content"), of("max_average")];
    const hasDisplay = of("max_luminance") > 0;
    return {
      display: hasDisplay ? masteringFields.map(of) : undefined,
      light: content + average > 0 ? [content, average] : undefined,
    };
  }

  add(line: string): void {
    const [, field = "", text = ""] = /^(\w+)=(.*)$/.exec(line) ?? [];
    this.#isInterlaced ||= field === "interlaced_frame" && text === "1";
    if (field === "side_data_type") {
      this.#sideData.add(text);
      if (!passingData.test(text)) this.inventory.set(`the side data "${text}"`, "");
    }
    const name = Object.hasOwn(pictureFields, field) ? pictureFields[field] : undefined;
    if (!name || /^(unknown|unspecified|reserved|0)$/.test(text)) return;
    // The range has its own field.
    const value = /^\d/.test(text) ? fraction(text) : text.replace("yuvj", "yuv");
    const known = this.inventory.get(`the ${name}`);
    if (known === undefined) this.inventory.set(`the ${name}`, value);
    else if (!agree(known, value)) this.changing ??= name;
  }
}
