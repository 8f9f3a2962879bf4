function matches(fault, request) {
  if (fault.remaining <= 0) return false;
  if (fault.method && fault.method.toUpperCase() !== request.method) return false;
  if (fault.body && JSON.stringify(request.body ?? "").search(fault.body) < 0) return false;
  return !fault.path || request.path.search(fault.path) >= 0;
}

export function takeFault(hub, request) {
  const fault = hub.faults.find((candidate) => matches(candidate, request));
  if (!fault) return hub.chooseFault(request);

  fault.remaining -= 1;
  return fault;
}

export function hangUp(c) {
  c.env.incoming.socket.destroy();
  return new Response(null, { status: 499 });
}

// A fault's `strike` gives the response to send in place of the real one, or nothing to go on.

export function addFailure(hub, { status = 500, times = 1, headers, message, ...match }) {
  const strike = (c) =>
    status === 0
      ? hangUp(c)
      : Response.json({ message: message ?? "Injected failure" }, { status, headers });
  const fault = { ...match, remaining: times, strike };

  hub.faults.push(fault);
  return { clear: () => Object.assign(fault, { remaining: 0 }) };
}

function deferred() {
  let resolve: (value: unknown) => void;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

export function addHold(hub, match) {
  const reached = deferred();
  const verdict = deferred();

  async function strike(c, request) {
    const { socket } = c.env.incoming;
    socket.once("close", () => verdict.resolve("drop"));
    reached.resolve(request);

    const goesOn = (await verdict.promise) === "release" && !socket.destroyed;
    return goesOn ? undefined : hangUp(c);
  }

  hub.faults.push({ ...match, remaining: 1, strike });
  return {
    reached: reached.promise,
    release: () => verdict.resolve("release"),
    drop: () => verdict.resolve("drop"),
  };
}
