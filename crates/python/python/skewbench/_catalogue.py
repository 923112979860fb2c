"""The Rust registry's methods, by the names of their Python classes."""

import re

from . import _native


def _class_name(title: str) -> str:
    """`MC-CCR` gives `MCCCR`, and `Random forest` gives `RandomForest`."""
    words = re.findall(r"[^\W_]+", title)
    return "".join(word[0].upper() + word[1:] for word in words)


SAMPLERS = {_class_name(method["title"]): method for method in _native.sampler_descriptions()}
CLASSIFIERS = {
    f"{_class_name(method['title'])}Classifier": method
    for method in _native.classifier_descriptions()
}
