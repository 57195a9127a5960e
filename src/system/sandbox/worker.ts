import fs from "node:fs";
import { receiveMessageOnPort, workerData } from "node:worker_threads";
import { errorMessage } from "../../model/errors.ts";
import { assetPath } from "../assets.ts";
import { Engine } from "./engine.ts";
import {
  type Done,
  type Evaluation,
  FIXED_TIME,
  type Outcome,
  REASONS,
  type Reply,
  type Request,
  SIGNAL,
  type WorkerSetup,
} from "./protocol.ts";

const { port, signals, memoryMiB } = workerData as WorkerSetup;

// QuickJS reads the clock and the time zone through these two, and seeds its hash tables from the clock.
Date.now = () => FIXED_TIME;
Date.prototype.getTimezoneOffset = () => 0;

function send(reply: Reply): void {
  port.postMessage(reply);
  Atomics.add(signals, SIGNAL.toHost, 1);
  Atomics.notify(signals, SIGNAL.toHost);
}

function receive(): unknown {
  for (;;) {
    const seen = Atomics.load(signals, SIGNAL.toWorker);
    const received = receiveMessageOnPort(port);
    if (received) return received.message;
    Atomics.wait(signals, SIGNAL.toWorker, seen);
  }
}

function evaluate(engine: Engine, { scripts, fuel, from }: Evaluation): Omit<Done, "work"> {
  const outcomes: Outcome[] = [];
  for (const script of scripts) {
    Atomics.add(signals, SIGNAL.progress, 1);
    if (from !== undefined) engine.restore(from);
    try {
      outcomes.push(engine.evaluate(script, fuel));
    } catch (error) {
      // Out of memory inside the bindings, or out of native stack where QuickJS does not check its own.
      const reason = error instanceof RangeError ? REASONS.stack : `it crashed the sandbox (${errorMessage(error)})`;
      return { kind: "done", outcomes: [...outcomes, engine.stopped ?? { ending: "stopped", reason }], isBroken: true };
    }
    if (outcomes.at(-1)?.ending === "stopped") break;
  }
  return { kind: "done", outcomes };
}

try {
  const engine = await Engine.start({
    wasm: new Uint8Array(fs.readFileSync(assetPath("sandbox/quickjs.wasm"))).buffer,
    guest: fs.readFileSync(assetPath("sandbox/guest.js"), "utf8"),
    memoryMiB,
    ask(question) {
      send(JSON.parse(question));
      return JSON.stringify(receive() ?? null);
    },
  });
  send({ kind: "done", outcomes: [], work: 0 });
  for (;;) {
    const request = receive() as Request;
    engine.work = 0;
    if (request.kind === "save") engine.save(request.name);
    const done = request.kind === "save" ? { kind: "done" as const, outcomes: [] } : evaluate(engine, request);
    send({ ...done, work: engine.work });
  }
} catch (error) {
  send({ kind: "failed", message: errorMessage(error) });
}
