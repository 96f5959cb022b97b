"""The ways in which a new OpenAPI schema would break a client of an old one."""

LOWER_BOUNDS, UPPER_BOUNDS = ("minimum", "minLength", "minItems"), ("maximum", "maxLength", "maxItems")


def breaks(old, new):
    for path, operations in old["paths"].items():
        for method, before in operations.items():
            place, after = f"{method} {path}", new["paths"].get(path, {}).get(method)
            if after is None:
                yield f"{place} is gone"
                continue
            for name, (shape, is_input) in _shapes(before).items():
                yield from _compare(
                    f"{place} {name}", (shape, old), (_shapes(after).get(name, [None])[0], new), is_input
                )


def _shapes(operation):
    parameters = operation.get("parameters", [])
    required = [each["name"] for each in parameters if each.get("required")]
    shapes = {
        "parameters": (
            {"properties": {each["name"]: each["schema"] for each in parameters}, "required": required},
            True,
        )
    }
    shapes["body"] = (
        next(iter(operation.get("requestBody", {}).get("content", {}).values()), {}).get("schema", {}),
        True,
    )
    for status, response in operation["responses"].items():
        shapes[status] = next(iter(response.get("content", {}).values()), {}).get("schema", {}), False
    return shapes


def _resolved(shape, schema):
    if "allOf" in shape:
        return _resolved(shape["allOf"][0], schema) | {key: shape[key] for key in shape.keys() - {"allOf"}}
    return schema["components"]["schemas"][shape["$ref"].rpartition("/")[2]] if "$ref" in shape else shape


def _compare(place, old, new, is_input):
    if new[0] is None:
        yield f"{place} is gone"
        return
    before, after = _resolved(*old), _resolved(*new)
    # A request may become looser, and a response stricter.
    loose, strict = (after, before) if is_input else (before, after)
    if "type" in before and before["type"] != after.get("type"):
        yield f"{place} changed its type"
    if set(loose.get("required", [])) - set(strict.get("required", [])):
        yield f"{place} changed what is required"
    if strict.get("nullable") and not loose.get("nullable"):
        yield f"{place} changed whether it may be null"
    if is_input and _is_narrower(before, after):
        yield f"{place} takes fewer values"
    for name, part in before.get("properties", {}).items():
        yield from _compare(
            f"{place}.{name}", (part, old[1]), (after.get("properties", {}).get(name), new[1]), is_input
        )
    if "items" in before:
        yield from _compare(f"{place}[]", (before["items"], old[1]), (after.get("items"), new[1]), is_input)


def _is_narrower(before, after):
    return (
        ("enum" in after and not set(before.get("enum", [object()])) <= set(after["enum"]))
        or any(key in after and after[key] > before.get(key, float("-inf")) for key in LOWER_BOUNDS)
        or any(key in after and after[key] < before.get(key, float("inf")) for key in UPPER_BOUNDS)
    )
