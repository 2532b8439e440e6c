"""Usage: validate_json.py SCHEMA DOCUMENT...  Prints each fault. Exits with 77 if there is no validator."""

import importlib
import json
import sys
from pathlib import Path


def main(schema_path: str, *documents: str) -> int:
    sys.path.insert(0, str(Path(__file__).parents[2] / ".test-tools"))
    try:
        validators = importlib.import_module("jsonschema.validators")
    except ImportError:
        return 77
    schema = json.loads(Path(schema_path).read_bytes())
    kind = validators.validator_for(schema)
    kind.check_schema(schema)
    faults = [
        f"document {Path(document).name}, at /{'/'.join(map(str, fault.absolute_path))}: {fault.message}"
        for document in documents
        for fault in kind(schema).iter_errors(json.loads(Path(document).read_bytes()))
    ]
    print(*faults, sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
