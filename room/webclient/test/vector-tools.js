// What the tests of Go's movement vectors share. The generator is the twin of gridmap/vectors_test.go.

export function xorshift(state) {
  const unit = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const below = (n) => Math.floor(unit() * n);
  return { unit, below, pick: (...choices) => choices[below(choices.length)] };
}

export function direction({ unit, below, pick }, distance) {
  const kind = below(8);
  if (kind < 3) return [pick(-1, 0, 1), pick(-1, 0, 1)];
  if (kind < 5) return [(unit() - 0.5) * 3, (unit() - 0.5) * 3];
  if (kind === 5) return [pick(NaN, Infinity, -1e308, 1e-320, 1), pick(-Infinity, 1e308, 0.5, -1)];
  const dx = (Math.floor(unit() * distance) + 0.5) / distance;
  const scale = 1 + unit();
  return [dx * scale * pick(-1, 1), Math.sqrt(Math.abs(1 - dx * dx)) * scale * pick(-1, 1)];
}

/** FNV-1a over the numbers' bits. */
export function hashOf(numbers) {
  const bits = Buffer.alloc(8);
  let hash = 0x811c9dc5;
  for (const number of numbers) {
    bits.writeDoubleBE(number);
    for (const byte of bits) hash = Math.imul(hash ^ byte, 0x01000193);
  }
  return (hash >>> 0).toString(16).padStart(8, "0");
}
