import { SAMPLE_SPACE } from "../../shim/host.js";

/** Opens the sample's space, filling it if need be. @param {import("../base.js").WampElement} element */
export async function showSample(element) {
  if (await element.change("sample.seed")) element.host.space = SAMPLE_SPACE;
  else if (element.error) element.toast(element.error.message);
}

/** @param {import("../base.js").Host} host */
export function leaveSample(host) {
  if (host.space === SAMPLE_SPACE) host.space = host.rememberedSpace;
}
