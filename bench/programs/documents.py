"""The peer of documents.flang, on Python's json: `documents.py Records|Digits N`."""

import json
import sys


def order(count: int) -> str:
    person = f'{{"name":"Покупатель {count}","note":"say \\"when\\"\\n"}}'
    rest = '"paid":true,"gift":null,"tags":["a","bc",[]],"lines":[1,20]'
    return f'{{"id":{count},"by":{person},"total":{count}.25,{rest}}}'


def main(shape: str, n: int) -> None:
    counts = range(n, 0, -1)
    items = map(order, counts) if shape == "Records" else ("0123456789"[count % 10] for count in counts)
    text = f"[{','.join(items)}]"
    printed = json.dumps(json.loads(text), ensure_ascii=False, separators=(",", ":"))
    print(len(text) if printed == text else -1)


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
