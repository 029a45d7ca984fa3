"""Hands these commands to server.py, which has their libraries loaded."""

import json
import os
import socket
import sys

COMMANDS = ("outclass", "snakemake", "pytest")
address, arguments = os.environ.get("OUTCLASS_TEST_SERVER"), sys.orig_argv[1:]
if arguments[:1] == ["-m"]:
    del arguments[0]
if address and arguments and (module := arguments[0].split("/")[-1]) in COMMANDS:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        socket.send_fds(connection, [b"!"], [0, 1, 2, os.open(".", os.O_RDONLY)])
        request = [module, arguments[1:], dict(os.environ)]
        connection.sendall(json.dumps(request).encode() + b"\n")
        os._exit(connection.recv(1)[0])
