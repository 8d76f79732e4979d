"""Signs and codes that mean the same in every language, and how units convert."""

from typing import Any

_CODES = (
    "USD EUR GBP RUB CNY JPY CHF CAD AUD NZD SGD HKD INR KRW BRL MXN SEK NOK DKK PLN CZK HUF UAH KZT BYN AED SAR ZAR "
    "ILS THB VND IDR MYR NGN KES TWD"
)
_SIGNS = {
    "USD": "$|us$",
    "EUR": "€",
    "GBP": "£",
    "RUB": "₽|rur",
    "CNY": "rmb|cn¥",
    "JPY": "¥",
    "INR": "₹",
    "KRW": "₩",
    "UAH": "₴",
    "KZT": "₸",
    "ILS": "₪",
    "THB": "฿",
    "VND": "₫",
    "NGN": "₦",
    "PLN": "zł",
    "CZK": "kč",
    "CAD": "c$|ca$",
    "AUD": "au$",
    "NZD": "nz$",
    "HKD": "hk$",
    "SGD": "s$",
    "BRL": "r$",
}
SYMBOLS: dict[str, Any] = {
    "currency": {code: f"{code}|{_SIGNS.get(code, '')}" for code in _CODES.split()} | {"TRY": "₺", "PHP": "₱"},
    "minor_currency": {"USD": "¢"},
    "percent": ["%"],
    "per": ["/"],
    "approximate": ["~|≈"],
    "bound": {"at_least": "≥|>=", "at_most": "≤|<="},
    "range": ["-|—|~|→|->"],
    "unit": {unit: unit for unit in ("kg", "mg", "km", "cm", "mm", "ml", "kw", "kwh", "mwh", "gb", "tb", "mb")}
    | {"m2": "m²", "m3": "m³"},
}

# Each unit as a multiple of the first of its dimension. A month is no fixed number of days: see `_CUSTOMARY`.
_DIMENSIONS: tuple[dict[str, float], ...] = (
    {"minute": 1, "hour": 60, "day": 1440, "week": 10080},
    {"month": 1, "quarter": 3, "year": 12},
    {"g": 1, "mg": 0.001, "kg": 1000, "tonne": 1e6, "lb": 453.59237, "oz": 28.349523, "jin": 500},
    {"m": 1, "mm": 0.001, "cm": 0.01, "km": 1000, "mile": 1609.344, "ft": 0.3048, "inch": 0.0254},
    {"l": 1, "ml": 0.001, "m3": 1000, "gallon": 3.785412},
    {"m2": 1, "sqft": 0.09290304},
    {"kwh": 1, "mwh": 1000},
    {"mb": 1, "gb": 1000, "tb": 1e6},
)
_CUSTOMARY = {("month", "day"): 30.0, ("year", "day"): 365.0, ("year", "week"): 52.0, ("week", "business_day"): 5.0}
_FACTORS = (
    {(a, b): sizes[a] / sizes[b] for sizes in _DIMENSIONS for a in sizes for b in sizes}
    | _CUSTOMARY
    | {(b, a): 1 / size for (a, b), size in _CUSTOMARY.items()}
)
_SHARING_A_SIGN = (frozenset({"USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "TWD"}), frozenset({"CNY", "JPY"}))

CURRENCIES = frozenset(_CODES.split())
MEASURES = frozenset(unit for sizes in _DIMENSIONS for unit in sizes) | {"business_day", "kw"}
PERIODS = frozenset({"minute", "hour", "day", "business_day", "week", "month", "quarter", "year"})
_RULERS = MEASURES | PERIODS


def factor(unit: str | None, other: str | None) -> float | None:
    """How many of `other` make one `unit`; None where they do not convert."""
    return 1.0 if unit == other else _FACTORS.get((unit or "", other or ""))


def same_basis(per: tuple[str, ...], other: tuple[str, ...]) -> bool:
    """Per month is not per year, nor per pound per kilo. "Per seat" and "per user" may well be one thing."""
    if not per or not other or per == other:
        return True
    mine, theirs = _RULERS.intersection(per), _RULERS.intersection(other)
    return not (mine and theirs) or not mine.isdisjoint(theirs)


def same_currency(code: str | None, other: str | None) -> bool:
    """A bare $ or ¥ stands for several currencies, so those are never told apart."""
    return code == other or any(code in family and other in family for family in _SHARING_A_SIGN)
