import * as z from "zod";
import { seconds } from "../duration.ts";
import { pictureEncoders } from "../encoders.ts";
import { definePreset } from "./definition.ts";
import { maxHeight } from "./video.ts";

const percentage = z
  .templateLiteral([z.number(), "%"])
  .refine((text) => /^(100(\.0+)?|\d{1,2}(\.\d+)?)%$/.test(text), "expected 0% to 100%");

const options = z.strictObject({
  format: z
    .enum(["jpg", "png", "webp"])
    .optional()
    .describe("The format; by default that of the output's extension, or jpg"),
  at: z
    .union([percentage, seconds], {
      error: 'expected a time such as 90 or "00:01:30", or a percentage such as "50%"',
    })
    .optional()
    .describe(
      "The time of the frame, or a percentage such as 50%; by default an early one that is not black",
    ),
  maxHeight,
});

export const thumbnail = definePreset({
  description: "One frame, as a JPEG, PNG or WebP",
  options,
  makes: ({ format = "jpg" }) => ({ extension: format }),
  encoders: ({ format = "jpg" }) => [pictureEncoders[format]],
  filters: ["scale"],
  filtersFor: { "interlaced input": ["bwdif"] },
  facts: ["width", "height"],
});
