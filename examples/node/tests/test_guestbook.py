"""Run it with `movegas node -- pytest`."""

import os
from pathlib import Path

import pytest
from aptos_sdk.account import Account
from aptos_sdk.account_address import AccountAddress
from aptos_sdk.aptos_token_client import AptosTokenClient, PropertyMap
from aptos_sdk.async_client import ApiError, FaucetClient, RestClient
from aptos_sdk.authenticator import Authenticator, FeePayerAuthenticator
from aptos_sdk.bcs import Serializer
from aptos_sdk.package_publisher import PackagePublisher
from aptos_sdk.transactions import (
    EntryFunction,
    FeePayerRawTransaction,
    SignedTransaction,
    TransactionArgument,
    TransactionPayload,
)

pytestmark = pytest.mark.anyio

NODE_URL = os.getenv("APTOS_NODE_URL", "http://127.0.0.1:8080/v1")
FAUCET_URL = os.getenv("APTOS_FAUCET_URL", "http://127.0.0.1:8081")
CONTROLS_URL = os.getenv("MOVEGAS_NODE_URL", "http://127.0.0.1:8080") + "/movegas"

APT = 100_000_000
BUILD = Path(__file__).parent.parent / "guestbook/build/Guestbook"
# The package is compiled for the account of this key, which is for tests only.
HOST = Account.load_key("ed25519-priv-0x" + "01" * 32)
GUESTBOOK = f"{HOST.address()}::guestbook"


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
async def aptos():
    client = RestClient(NODE_URL)
    await FaucetClient(FAUCET_URL, client).fund_account(HOST.address(), 10 * APT)
    published = await PackagePublisher(client).publish_package(
        HOST,
        (BUILD / "package-metadata.bcs").read_bytes(),
        [(BUILD / "bytecode_modules/guestbook.mv").read_bytes()],
    )
    await client.wait_for_transaction(published)
    yield client
    await client.close()


@pytest.fixture
async def guest(aptos):
    account = Account.generate()
    await FaucetClient(FAUCET_URL, aptos).fund_account(account.address(), 10 * APT)
    return account


async def signing(aptos, guest, message):
    arguments = [TransactionArgument(message, Serializer.str)]
    payload = TransactionPayload(EntryFunction.natural(GUESTBOOK, "sign", [], arguments))
    return await aptos.create_bcs_transaction(guest, payload)


async def send(aptos, signer, transaction):
    signed = SignedTransaction(transaction, signer.sign_transaction(transaction))
    return await aptos.submit_and_wait_for_bcs_transaction(signed)


async def message_of(aptos, guest):
    arguments = [TransactionArgument(guest.address(), Serializer.struct)]
    return (await aptos.view_bcs_payload(GUESTBOOK, "message_of", [], arguments))[0]


async def test_the_faucet_funds_an_account(aptos, guest):
    assert await aptos.account_balance(guest.address()) == 10 * APT


async def test_a_simulation_gives_the_gas_that_the_transaction_then_uses(aptos, guest):
    transaction = await signing(aptos, guest, "hello")
    [simulated] = await aptos.simulate_transaction(transaction, guest, estimate_gas_usage=True)
    assert simulated["success"]
    assert (await send(aptos, guest, transaction))["gas_used"] == simulated["gas_used"]


async def test_a_message_shows_in_an_event_a_view_and_the_table(aptos, guest):
    sent = await send(aptos, guest, await signing(aptos, guest, "what a place"))
    [signed] = [event for event in sent["events"] if event["type"] == f"{GUESTBOOK}::Signed"]
    assert signed["data"]["words"] == "3"
    assert await message_of(aptos, guest) == "what a place"

    book = await aptos.account_resource(HOST.address(), f"{GUESTBOOK}::Book")
    entry = await aptos.get_table_item(
        book["data"]["entries"]["handle"], "address", f"{GUESTBOOK}::Entry", str(guest.address())
    )
    assert entry["message"] == "what a place"


async def test_each_transaction_has_a_block_with_an_event(aptos, guest):
    sent = await send(aptos, guest, await signing(aptos, guest, "hello"))
    block = await aptos.blocks_by_version(int(sent["version"]))
    [event] = await aptos.events_by_event_handle(
        AccountAddress.from_str("0x1"),
        "0x1::block::BlockResource",
        "new_block_events",
        start=int(block["block_height"]),
        limit=1,
    )
    assert event["data"]["time_microseconds"] == sent["timestamp"]


async def test_an_empty_message_aborts(aptos, guest):
    with pytest.raises(AssertionError, match=r"EEMPTY\(0x10001\): The message is empty"):
        await send(aptos, guest, await signing(aptos, guest, ""))


async def test_a_sponsor_pays_for_a_guest_who_has_nothing(aptos):
    guest = Account.generate()
    transaction = await signing(aptos, guest, "thanks")
    sponsored = FeePayerRawTransaction(transaction, [], HOST.address())
    signatures = FeePayerAuthenticator(
        guest.sign_transaction(sponsored), [], (HOST.address(), HOST.sign_transaction(sponsored))
    )
    await aptos.submit_and_wait_for_bcs_transaction(
        SignedTransaction(transaction, Authenticator(signatures))
    )
    assert await message_of(aptos, guest) == "thanks"


async def test_a_signature_of_another_message_is_refused(aptos, guest):
    signature = guest.sign_transaction(await signing(aptos, guest, "lovely"))
    forged = SignedTransaction(await signing(aptos, guest, "dreadful"), signature)
    with pytest.raises(ApiError, match="INVALID_SIGNATURE"):
        await aptos.submit_bcs_transaction(forged)


async def test_a_digital_asset_is_minted_to_its_creator(aptos, guest):
    tokens = AptosTokenClient(aptos)
    permissions = [True] * 9
    created = await tokens.create_collection(
        guest, "Souvenirs", 10, "Cards", "https://example.com", *permissions, 0, 1
    )
    await aptos.wait_for_transaction(created)
    minted = await tokens.mint_token(
        guest, "Cards", "A souvenir", "First", "https://example.com", PropertyMap([])
    )
    await aptos.wait_for_transaction(minted)
    [token] = await tokens.tokens_minted_from_transaction(minted)
    resources = {item["type"]: item["data"] for item in await aptos.account_resources(token)}
    assert resources["0x4::token::Token"]["description"] == "A souvenir"
    owner = resources["0x1::object::ObjectCore"]["owner"]
    assert AccountAddress.from_str_relaxed(owner) == guest.address()


async def test_counting_words_stays_within_its_budget(aptos, guest):
    """Unlike the others, this one uses movegas's own routes."""
    label = {"label": "a long message", "count": 1}
    (await aptos.client.post(f"{CONTROLS_URL}/label", json=label)).raise_for_status()
    sent = await send(aptos, guest, await signing(aptos, guest, "very " * 100))
    reply = await aptos.client.get(
        f"{CONTROLS_URL}/transactions/{sent['hash']}/gas",
        params={"function": "guestbook::count_words"},
    )
    gas = reply.raise_for_status().json()
    assert gas["internal_gas"] / gas["gas_scaling_factor"] < 100
