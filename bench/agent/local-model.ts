// SmolLM2-135M-Instruct behind llama.cpp's OpenAI-compatible server, on loopback and one thread.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cachedFolder, REPOSITORY } from "../support/folders.ts";
import { pythonProgram } from "../support/packages.ts";
import { run } from "../support/process.ts";

const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";
const FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"];
const START_SECONDS = 120;

async function weights(): Promise<string> {
  const python = await pythonProgram("gguf==0.19.0", "python");
  const folder = await cachedFolder(`models/${MODEL}`, async (cwd) => {
    for (const file of FILES) {
      await run({ cwd, argv: ["curl", "-fsSLO", `https://huggingface.co/${MODEL}/resolve/main/${file}`] });
    }
    await run({ cwd, argv: [python, join(REPOSITORY, "bench/agent/to_gguf.py"), ".", "model.gguf"] });
  });
  return join(folder, "model.gguf");
}

async function serverProgram(): Promise<string> {
  const folder = await cachedFolder("tools/llama.cpp-9222", (cwd) =>
    run({ argv: ["micromamba", "create", "-y", "-p", join(cwd, "env"), "-c", "conda-forge", "llama.cpp=9222=cpu*"] }),
  );
  return join(folder, "env/bin/llama-server");
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Runs `work` with the server's base URL. */
export async function withLocalModel<Result>(work: (baseUrl: string) => Promise<Result>): Promise<Result> {
  const [program, model, port] = [await serverProgram(), await weights(), await freePort()];
  const template = join(REPOSITORY, "bench/agent/tools.jinja");
  const flags = `--host 127.0.0.1 --port ${port} --threads 1 --parallel 1 --ctx-size 4096 --jinja`.split(" ");
  const env = { ...process.env, OMP_NUM_THREADS: "1", MKL_NUM_THREADS: "1" };
  const server = spawn(program, ["--model", model, "--chat-template-file", template, ...flags], {
    env,
    stdio: "ignore",
  });
  const origin = `http://127.0.0.1:${port}`;
  try {
    for (let second = 0; !(await fetch(`${origin}/health`).catch(() => undefined))?.ok; second++) {
      if (second > START_SECONDS || server.exitCode !== null) throw new Error("llama-server did not start.");
      await sleep(1000);
    }
    return await work(`${origin}/v1`);
  } finally {
    server.kill();
  }
}
