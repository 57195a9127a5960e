"""An agent as Vernier's users write one. Its argument is the model's name."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import httpx
from vernier.capture import tool


@tool
def lookup(order_id: str) -> dict[str, Any]:
    if order_id == "none":
        raise KeyError(order_id)
    # Long enough for Vernier to compress it.
    return {"order_id": order_id, "total": 49, "notes": "é " * 3000}


@tool
def refund(order_id: str, amount: int) -> dict[str, Any]:
    Path("refunded.log").write_text("refunded")
    return {"order_id": order_id, "refunded": amount}


def main() -> None:
    Path("ran.log").write_text("ran")
    messages: list[Any] = [{"role": "user", "content": "Refund A-1."}]
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    while True:
        body = {"model": sys.argv[1], "messages": messages}
        message = httpx.post(url, json=body).json()["choices"][0]["message"]
        messages.append(message)
        if not message.get("tool_calls"):
            return
        for call in message["tool_calls"]:
            name, given = call["function"]["name"], call["function"]["arguments"]
            try:
                content = json.dumps(globals()[name](**json.loads(given)))
            except KeyError:
                content = "no such order"
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": content})


if __name__ == "__main__":
    main()
