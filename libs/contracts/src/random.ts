/** FNV-1a with a final mix: spreads ids over shards and turns them into seeds. Stored data depends on its values. */
export function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return mix(hash);
}

/** The `index`th number in [0, 1) of a seed's sequence. It keeps no state, so an actor stores only the seed. */
export function randomAt(seed: number, index: number): number {
  return mix(mix(seed) + Math.imul(index + 1, 0x9e3779b9)) / 2 ** 32;
}

export function randomSequence(seed: number): () => number {
  let index = 0;
  return () => randomAt(seed, index++);
}

function mix(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  bits = Math.imul(bits ^ (bits >>> 15), 0x735a2d97);
  return (bits ^ (bits >>> 15)) >>> 0;
}
