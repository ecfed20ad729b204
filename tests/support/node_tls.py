"""Usage: node_tls.py FOLDER PORT

Puts TLS before a server on loopback. It makes FOLDER/certificate.pem, which is its own authority
and is valid for 127.0.0.1 alone, prints the port that it listens on, and runs until standard input
is closed.
"""

import asyncio
import os
import ssl
import subprocess
import sys


def make_context(folder):
    key = os.path.join(folder, "key.pem")
    certificate = os.path.join(folder, "certificate.pem")
    subprocess.run(
        ["openssl", "req", "-x509", "-nodes", "-days", "1", "-subj", "/CN=movegas test"]
        + ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"]
        + ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate],
        check=True,
        capture_output=True,
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context


async def copy(reader, writer):
    try:
        while data := await reader.read(1 << 16):
            writer.write(data)
            await writer.drain()
    except OSError:
        pass  # either side may hang up at any time
    writer.close()


async def main(folder, port):
    async def relay(client_reader, client_writer):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(copy(client_reader, writer), copy(reader, client_writer))

    server = await asyncio.start_server(relay, "127.0.0.1", 0, ssl=make_context(folder))
    print(server.sockets[0].getsockname()[1], flush=True)
    await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], int(sys.argv[2])))
