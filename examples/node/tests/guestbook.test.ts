// Run it with `movegas node -- npm test`.
import { readFileSync } from "node:fs";
import {
  Account,
  AccountAddress,
  Aptos,
  AptosConfig,
  Ed25519PrivateKey,
  type InputGenerateTransactionOptions,
  MultiKeyAccount,
  Network,
  SigningSchemeInput,
  type SimpleTransaction,
  type UserTransactionResponse,
} from "@aptos-labs/ts-sdk";
import { beforeAll, describe, expect, test } from "vitest";
import { advanceTime, gasOf, impersonate, labelNext, snapshot } from "./movegas";

const aptos = new Aptos(new AptosConfig({ network: Network.LOCAL }));

const APT = 100_000_000;
const BUILD = new URL("../guestbook/build/Guestbook/", import.meta.url);
// The package is compiled for the account of this key, which is for tests only.
const host = Account.fromPrivateKey({
  privateKey: new Ed25519PrivateKey(`ed25519-priv-0x${"01".repeat(32)}`),
});
const GUESTBOOK = `${host.accountAddress}::guestbook` as const;

async function funded<Funded extends Account>(account: Funded): Promise<Funded> {
  await aptos.fundAccount({ accountAddress: account.accountAddress, amount: 10 * APT });
  return account;
}

function signing(guest: Account, message: string, options?: InputGenerateTransactionOptions) {
  return aptos.transaction.build.simple({
    sender: guest.accountAddress,
    data: { function: `${GUESTBOOK}::sign`, functionArguments: [message] },
    options,
  });
}

async function outcome(hash: string): Promise<UserTransactionResponse> {
  const options = { checkSuccess: false };
  return (await aptos.waitForTransaction({
    transactionHash: hash,
    options,
  })) as UserTransactionResponse;
}

async function send(signer: Account, transaction: SimpleTransaction) {
  return outcome((await aptos.signAndSubmitTransaction({ signer, transaction })).hash);
}

async function messageOf(guest: Account): Promise<string> {
  const [message] = await aptos.view<[string]>({
    payload: { function: `${GUESTBOOK}::message_of`, functionArguments: [guest.accountAddress] },
  });
  return message;
}

beforeAll(async () => {
  await funded(host);
  const transaction = await aptos.publishPackageTransaction({
    account: host.accountAddress,
    metadataBytes: readFileSync(new URL("package-metadata.bcs", BUILD)),
    moduleBytecode: [readFileSync(new URL("bytecode_modules/guestbook.mv", BUILD))],
  });
  expect((await send(host, transaction)).success).toBe(true);
});

describe("as on any local network", () => {
  test("the faucet funds an account", async () => {
    const { accountAddress } = await funded(Account.generate());
    expect(await aptos.getAccountAPTAmount({ accountAddress })).toBe(10 * APT);
  });

  test("a simulation gives the gas that the transaction then uses", async () => {
    const guest = await funded(Account.generate());
    const transaction = await signing(guest, "hello");
    const [simulated] = await aptos.transaction.simulate.simple({
      signerPublicKey: guest.publicKey,
      transaction,
      options: { estimateMaxGasAmount: true, estimateGasUnitPrice: true },
    });
    expect(simulated.success).toBe(true);
    expect((await send(guest, transaction)).gas_used).toBe(simulated.gas_used);
  });

  test("a message shows in an event, a view and the table", async () => {
    const guest = await funded(Account.generate());
    const { events } = await send(guest, await signing(guest, "what a place"));
    expect(events.find(({ type }) => type === `${GUESTBOOK}::Signed`)?.data.words).toBe("3");
    expect(await messageOf(guest)).toBe("what a place");

    const { entries } = await aptos.getAccountResource<{ entries: { handle: string } }>({
      accountAddress: host.accountAddress,
      resourceType: `${GUESTBOOK}::Book`,
    });
    const key = guest.accountAddress.toString();
    const entry = await aptos.getTableItem({
      handle: entries.handle,
      data: { key_type: "address", value_type: `${GUESTBOOK}::Entry`, key },
    });
    expect(entry).toMatchObject({ message: "what a place", words: "3" });
  });

  test("an empty message aborts", async () => {
    const guest = await funded(Account.generate());
    const { success, vm_status } = await send(guest, await signing(guest, ""));
    expect(success).toBe(false);
    expect(vm_status).toContain("EEMPTY(0x10001): The message is empty.");
  });

  test("a sponsor pays for a guest who has nothing", async () => {
    const guest = Account.generate();
    const transaction = await aptos.transaction.build.simple({
      sender: guest.accountAddress,
      data: { function: `${GUESTBOOK}::sign`, functionArguments: ["thanks"] },
      withFeePayer: true,
    });
    const { hash } = await aptos.transaction.submit.simple({
      transaction,
      senderAuthenticator: aptos.transaction.sign({ signer: guest, transaction }),
      feePayerAuthenticator: aptos.transaction.signAsFeePayer({ signer: host, transaction }),
    });
    expect((await outcome(hash)).success).toBe(true);
    expect(await messageOf(guest)).toBe("thanks");
  });

  test("a signature of another message is refused", async () => {
    const guest = await funded(Account.generate());
    const signed = await signing(guest, "lovely");
    const forged = aptos.transaction.submit.simple({
      transaction: await signing(guest, "dreadful"),
      senderAuthenticator: aptos.transaction.sign({ signer: guest, transaction: signed }),
    });
    await expect(forged).rejects.toThrow("INVALID_SIGNATURE");
  });

  test("secp256k1 and multi-key accounts sign too", async () => {
    const single = Account.generate({ scheme: SigningSchemeInput.Secp256k1Ecdsa });
    const [second, third] = [Account.generate(), Account.generate()];
    const twoOfThree = MultiKeyAccount.fromPublicKeysAndSigners({
      publicKeys: [single.publicKey, second.publicKey, third.publicKey],
      signaturesRequired: 2,
      signers: [single, third],
    });
    for (const guest of [await funded(single), await funded(twoOfThree)])
      expect((await send(guest, await signing(guest, "hello"))).success).toBe(true);
  });

  test("an orderless transaction runs once", async () => {
    const guest = await funded(Account.generate());
    const once = { replayProtectionNonce: 7 };
    expect((await send(guest, await signing(guest, "hello", once))).success).toBe(true);
    await expect(send(guest, await signing(guest, "again", once))).rejects.toThrow(
      "NONCE_ALREADY_USED",
    );
  });

  test("a digital asset is minted to its creator", async () => {
    const creator = await funded(Account.generate());
    const about = { creator, description: "A souvenir", uri: "https://example.com" };
    await send(creator, await aptos.createCollectionTransaction({ ...about, name: "Cards" }));
    const { events } = await send(
      creator,
      await aptos.mintDigitalAssetTransaction({ ...about, collection: "Cards", name: "First" }),
    );
    const token = events.find(({ type }) => type === "0x4::collection::Mint")?.data.token;
    const { owner } = await aptos.getAccountResource<{ owner: string }>({
      accountAddress: AccountAddress.from(token, { maxMissingChars: 63 }),
      resourceType: "0x1::object::ObjectCore",
    });
    expect(BigInt(owner)).toBe(BigInt(creator.accountAddress.toString()));
  });
});

describe("with movegas's controls", () => {
  test("counting words stays within its budget", async () => {
    const guest = await funded(Account.generate());
    await labelNext("a long message");
    const { hash } = await send(guest, await signing(guest, "very ".repeat(100)));
    expect(await gasOf(hash, "guestbook::count_words")).toBeLessThan(100);
  });

  test("a guest may sign again a day later", async () => {
    const guest = await funded(Account.generate());
    await send(guest, await signing(guest, "first"));
    const revert = await snapshot();
    expect((await send(guest, await signing(guest, "early"))).vm_status).toContain("ETOO_SOON");
    await advanceTime(24 * 3600);
    await send(guest, await signing(guest, "later"));
    expect(await messageOf(guest)).toBe("later");
    await revert();
    expect(await messageOf(guest)).toBe("first");
  });

  test("a test signs for an account whose key it lacks", async () => {
    const address = AccountAddress.from(`0x${"b0".repeat(32)}`);
    const privateKey = Ed25519PrivateKey.generate();
    const guest = await funded(Account.fromPrivateKey({ privateKey, address }));
    await expect(send(guest, await signing(guest, "hello"))).rejects.toThrow("INVALID_AUTH_KEY");
    await impersonate(address.toString());
    expect((await send(guest, await signing(guest, "hello"))).success).toBe(true);
  });
});
