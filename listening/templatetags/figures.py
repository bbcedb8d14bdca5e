"""Numbers as the results pages write them."""

from django import template

register = template.Library()


@register.filter
def p_value(p: float | None) -> str:
    if p is None:
        return "–"
    return f"{p:.3f}" if p >= 0.001 else f"{p:.3e}".replace("e-0", "e-")


@register.filter
def percent(share: float) -> str:
    return f"{share:.0%}"
