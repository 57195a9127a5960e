import { call } from "../code.ts";
import type { Defect } from "./defect.ts";
import { FIELD_DEFECTS } from "./fields.ts";
import { PARAMETER_DEFECTS } from "./parameters.ts";
import { RESULT_DEFECTS } from "./results.ts";
import { STATE_DEFECTS } from "./state.ts";

const LAYER_DEFECT: Defect = {
  id: "import-from-a-higher-layer",
  kinds: ["flow-divergence", "package-reach"],
  isSpread: true,
  write(p) {
    const [a, b] = p.words;
    const { low, forbidden = low } = p.stage;
    const helper = p.fn(p.either(low, forbidden), [a, b], p.formula(a, b));
    p.blameImport(helper);
    p.serve([a, b], p.formula(call(helper, a, b)));
  },
};

export const DEFECTS: readonly Defect[] = [
  ...FIELD_DEFECTS,
  ...RESULT_DEFECTS,
  ...PARAMETER_DEFECTS,
  ...STATE_DEFECTS,
  LAYER_DEFECT,
];
