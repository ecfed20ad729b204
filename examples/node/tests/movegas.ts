// The node's controls for tests. A suite needs none of them to be profiled.

const NODE_URL = process.env.MOVEGAS_NODE_URL ?? "http://127.0.0.1:8080";

async function ask<Reply>(path: string, body?: object): Promise<Reply> {
  const response = await fetch(
    `${NODE_URL}/movegas/${path}`,
    body && {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify(body),
    },
  );
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as Reply;
}

/** Marks the chain as it is now, and returns a function that goes back there. */
export async function snapshot(): Promise<() => Promise<void>> {
  const { id } = await ask<{ id: number }>("snapshot", {});
  return () => ask("revert", { id });
}

export function advanceTime(seconds: number): Promise<void> {
  return ask("time", { advance: seconds });
}

/** Names the next transaction in the report and in the baseline. */
export function labelNext(label: string): Promise<void> {
  return ask("label", { label, count: 1 });
}

/** Lets any key sign for the account. */
export function impersonate(address: string): Promise<void> {
  return ask("impersonate", { address });
}

/** The gas units of one function in a transaction, with all that it calls, reads and writes. */
export async function gasOf(hash: string, name: string): Promise<number> {
  const gas = await ask<{ internal_gas: number; gas_scaling_factor: number }>(
    `transactions/${hash}/gas?function=${encodeURIComponent(name)}`,
  );
  return gas.internal_gas / gas.gas_scaling_factor;
}
