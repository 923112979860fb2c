"""The Rust registry's samplers, by the names of their Python classes."""

from . import _native

DESCRIPTIONS = {
    "".join(filter(str.isalnum, description["title"])): description
    for description in _native.sampler_descriptions()
}
