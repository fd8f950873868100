"""A web server on the loopback interface, for a folder. It also speaks OPeNDAP, and can stall or fail."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import netCDF4
import numpy as np

DAP_TYPES = {  # the name, and how it is sent
    "f4": ("Float32", ">f4"),
    "f8": ("Float64", ">f8"),
    "i2": ("Int16", ">i4"),
    "i4": ("Int32", ">i4"),
    "i8": ("Float64", ">f8"),
    "i1": ("Byte", "u1"),
    "u1": ("Byte", "u1"),
}


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.folder, self.url = folder, f"http://127.0.0.1:{self.server_port}"
        self.gives_ranges, self.sent = True, 0
        self.fault = None  # "stall" or "cut" halfway through each answer, or "error" in place of it
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, client_address):
        """A client may hang up on an answer that it does not want."""


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        server, address = self.server, urlsplit(self.path)
        path = server.folder / unquote(address.path).removeprefix("/dap").lstrip("/")
        if server.fault == "error":
            return self.send_error(500)
        if address.path.startswith("/dap/"):
            if path.suffix not in (".dds", ".das", ".dods"):
                return self.send_error(400)
            return self._answer(200, _dap(path.with_suffix(""), path.suffix, unquote(address.query)), {})
        if not path.is_file():
            return self.send_error(404)
        content, headers = path.read_bytes(), {"ETag": f'"{path.stat().st_mtime_ns}"'}
        wanted = re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", ""))
        if not (wanted and server.gives_ranges):
            return self._answer(200, content, headers)
        first, last = int(wanted[1]), min(int(wanted[2] or len(content)), len(content) - 1)
        headers["Content-Range"] = f"bytes {first}-{last}/{len(content)}"
        return self._answer(206, content[first : last + 1], headers)

    def _answer(self, status, content, headers):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.server.sent += len(content)
        self.wfile.write(content[: len(content) // 2] if self.server.fault else content)
        if self.server.fault == "stall":
            self.server.closing.wait(20)


def _dap(path, response, constraint):
    """The DAS, the DDS or the data of a NetCDF file in DAP 2.0 (ESE-RFC-004), with its grids."""
    with netCDF4.Dataset(path) as file:
        file.set_auto_maskandscale(False)
        file.set_auto_chartostring(False)
        if response == ".das":
            holders = {**file.variables, "NC_GLOBAL": file}
            blocks = (f"{name} {{\n{_attributes(holder)}}}\n" for name, holder in holders.items())
            return f"Attributes {{\n{''.join(blocks)}}}\n".encode()
        parts = [_term(file, term) for term in (constraint.split(",") if constraint else file.variables)]
    text = f"Dataset {{\n{''.join(text for text, _ in parts)}}} {path.stem};\n".encode()
    return text + (b"\nData:\n" + b"".join(data for _, data in parts)) * (response == ".dods")


def _term(file, term):
    """A whole grid comes with its maps, and one member of it in a structure."""
    name, _, member = term.partition("[")[0].partition(".")
    ranges = [[int(n) for n in each.split(":")] for each in re.findall(r"\[([\d:]+)\]", term)]
    index = tuple(slice(each[0], each[-1] + 1, each[1] if len(each) == 3 else 1) for each in ranges)
    variable = file[member or name]
    text, data = _array(variable, index)
    if member:
        return f"Structure {{\n{text}}} {name};\n", data
    dims = variable.dimensions
    if (
        not dims
        or name in dims
        or not all(dim in file.variables and file[dim].dimensions == (dim,) for dim in dims)
    ):
        return text, data
    maps = [_array(file[dim], index[at : at + 1]) for at, dim in enumerate(dims)]
    text = f"Grid {{\nARRAY:\n{text}MAPS:\n{''.join(each for each, _ in maps)}}} {name};\n"
    return text, data + b"".join(each for _, each in maps)


def _array(variable, index):
    """XDR pads all to four bytes. An array starts with its length: twice, but for one of strings."""
    values = np.asarray(variable[index or ...])
    if values.dtype == "S1" and values.ndim:
        values = np.ascontiguousarray(values).view(f"S{values.shape[-1]}")[..., 0]
    shape = "".join(f"[{dim} = {n}]" for dim, n in zip(variable.dimensions, values.shape, strict=False))
    count = values.size.to_bytes(4) * bool(shape)
    if values.dtype.kind in "SUO":
        texts = (each if isinstance(each, bytes) else each.encode() for each in values.ravel().tolist())
        kind, data = "String", b"".join(len(each).to_bytes(4) + _padded(each) for each in texts)
    else:
        kind, stored = DAP_TYPES[values.dtype.str[1:]]
        data = count + _padded(values.astype(stored if shape or kind != "Byte" else ">i4").tobytes())
    return f"    {kind} {variable.name}{shape};\n", count + data


def _padded(data):
    return data + bytes(-len(data) % 4)


def _attributes(holder):
    is_signed = isinstance(holder, netCDF4.Variable) and holder.dtype == "i1"
    lines = ['String _Unsigned "false";\n'] * is_signed
    for name, value in holder.__dict__.items():
        if np.asarray(value).dtype.kind in "SU":
            lines.append(f"String {name} {json.dumps(str(value))};\n")
        elif np.size(value):
            kind = DAP_TYPES[np.asarray(value).dtype.str[1:]][0].replace("Byte", "Int16")
            lines.append(f"{kind} {name} {', '.join(map(str, np.ravel(value))).replace('nan', 'NaN')};\n")
    return "".join(lines)
