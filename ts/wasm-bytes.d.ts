/** scripts/build-wasm.ts points this name at the compiled crates/wasm. */
declare module "parser.wasm" {
  const bytes: Uint8Array;
  export default bytes;
}
