import * as depth from "./index.js";

try {
  depth.count(200_000);
} catch (failure) {
  console.log(`${depth.wide(199_999)} ${depth.links(depth.build(199_999))} ${failure.message}`);
}
