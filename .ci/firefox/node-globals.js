// As much of Node as the browser library's tests use, for running them in a page.

const show = (value) => JSON.stringify(value, (_, part) => (typeof part === "bigint" ? `${part}n` : part));

function same(a, b) {
  if (Object.is(a, b)) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  if (Object.getPrototypeOf(a) !== Object.getPrototypeOf(b)) return false;
  if (a instanceof Map || a instanceof Set) return same([...a], [...b]);
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => key in b && same(a[key], b[key]));
}

function ok(value, message = "not true") {
  if (!value) throw new Error(message);
}

function checkError(error, expected = {}) {
  if (expected instanceof RegExp) return ok(expected.test(String(error)), `${error} is not ${expected}`);
  if (typeof expected === "function") return ok(error instanceof expected, `${error} is no ${expected.name}`);
  for (const [key, value] of Object.entries(expected)) {
    const fits = value instanceof RegExp ? value.test(error[key]) : same(error[key], value);
    ok(fits, `the ${key} of ${error} is not ${value}`);
  }
}

function compare(holds, relation) {
  return (a, b, message = "") => {
    if (!holds(a, b)) throw new Error(`${show(a)} ${relation} ${show(b)} ${message}`);
  };
}

globalThis.assert = {
  ok,
  fail: (message) => ok(false, message),
  equal: compare(Object.is, "is not"),
  notEqual: compare((a, b) => !Object.is(a, b), "is"),
  deepEqual: compare(same, "differs from"),
  match: compare((text, pattern) => pattern.test(text), "does not match"),
  throws(run, expected) {
    try {
      run();
    } catch (error) {
      return checkError(error, expected);
    }
    ok(false, "it did not throw");
  },
  rejects: (promise, expected) =>
    promise.then(
      () => ok(false, "it did not reject"),
      (error) => checkError(error, expected),
    ),
};

class Buffer extends Uint8Array {
  static from(data, encoding) {
    if (typeof data !== "string") return new Buffer(data);
    return new Buffer(encoding === "base64" ? Uint8Array.fromBase64(data) : new TextEncoder().encode(data));
  }

  toString(encoding) {
    if (encoding === "base64") return this.toBase64();
    if (encoding === "base64url") return this.toBase64({ alphabet: "base64url", omitPadding: true });
    return new TextDecoder().decode(this);
  }
}
globalThis.Buffer = Buffer;

globalThis.readFileSync = (url) => {
  const request = new XMLHttpRequest();
  request.open("GET", url, false);
  request.send();
  return request.responseText;
};

const immediates = [];
const { port1, port2 } = new MessageChannel();
port1.onmessage = () => immediates.shift()();
globalThis.setImmediate = (run) => {
  immediates.push(run);
  port2.postMessage(null);
};

const tests = new Map();
globalThis.test = (name, run) => tests.set(name, run);

/** Runs a test file's tests, and returns `{name, failure, skip}` for each. */
export async function runFile(url, skipped) {
  tests.clear();
  await import(url);
  const results = [];
  for (const [name, body] of tests) {
    const skip = skipped.test(name);
    const failure = skip ? null : await run(body).catch((error) => `${error}\n${error.stack}`);
    results.push({ name, failure, skip });
  }
  return results;
}

async function run(body) {
  const endings = [];
  function method(object, key, replacement) {
    const original = object[key];
    object[key] = replacement;
    endings.push(() => {
      object[key] = original;
    });
  }
  try {
    await body({ after: (ending) => endings.push(ending), mock: { method }, diagnostic() {} });
  } finally {
    for (const ending of endings.reverse()) await ending();
  }
}
