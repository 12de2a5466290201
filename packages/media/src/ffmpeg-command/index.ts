export { commandArguments, outputFolders } from "./arguments.ts";
export { explainFailure } from "./failures.ts";
export { isMappingPlain, lostByOperator } from "./lacks.ts";
export { checkCommandLengths, isFullLength } from "./lengths.ts";
export { CommandLog } from "./log.ts";
export { mappingCommand, needsMapping, StreamMapping, withMapping } from "./mapping.ts";
export { type CommandPlan, noFacts, planCommand } from "./plan.ts";
export { readAnimatedWebp } from "./webp.ts";
