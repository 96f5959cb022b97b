"""Refusals: the ways in which Loomworks says no. Every door shows `detail` to the person who asked."""


class Refusal(Exception):
    status = 400
    code = "refused"

    def __init__(self, detail: str, *, code: str | None = None) -> None:
        super().__init__(detail)
        self.detail = detail
        self.code = code or self.code


class Invalid(Refusal):
    code = "invalid"


class Forbidden(Refusal):
    status = 403
    code = "forbidden"


class NotFound(Refusal):
    """Also "not yours": the two must look the same."""

    status = 404
    code = "not_found"


class Conflict(Refusal):
    status = 409
    code = "conflict"


class TooLarge(Refusal):
    status = 413
    code = "too_large"


class RateLimited(Refusal):
    status = 429
    code = "rate_limited"
