"""Hands these commands to server.py, which has their libraries loaded."""

import json
import os
import re
import socket
import sys

# An export's example is not among the scripts, as it must do without those libraries.
PROGRAM = re.compile(r"(?:.*/)?(outclass|snakemake|pytest|benchmarks)|(example\.py)")
address, arguments = os.environ.get("OUTCLASS_TEST_SERVER"), sys.orig_argv[1:]
if arguments[:1] == ["-m"]:
    del arguments[0]
if address and arguments and (program := PROGRAM.fullmatch(arguments[0])):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        socket.send_fds(connection, [b"!"], [0, 1, 2, os.open(".", os.O_RDONLY)])
        request = [program[1] or program[2], arguments[1:], dict(os.environ)]
        connection.sendall(json.dumps(request).encode() + b"\n")
        os._exit(connection.recv(1)[0])
