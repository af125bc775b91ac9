"""Prints a line for each signature on the given rustdoc pages."""

import html
import re
import sys
from collections.abc import Iterator
from pathlib import Path

HEADER = re.compile(
    r'<section id="([^"]*)"[^>]*>(?:(?!</section>).)*?<h[34] class="code-header">(.*?)</h[34]>',
    re.DOTALL,
)
FIELD = re.compile(
    r'<span id="(?:variant\.\w+\.field|structfield)\.\w+".*?<code>(.*?)</code>',
    re.DOTALL,
)
DECLARATION = re.compile(r'<pre class="rust item-decl">(.*?)</pre>', re.DOTALL)


def plain(markup: str) -> str:
    text = html.unescape(re.sub(r"<[^>]*>", "", markup.replace("<div", " <div")))
    return (
        " ".join(text.split()).replace(" ⓘ", "").replace("( ", "(").replace(", )", ")")
    )


def signatures(page: str) -> Iterator[str]:
    # Blanket implementations come from other crates, and a trait's implementors have their own pages.
    page = re.split(
        r'<h2 id="(?:blanket-implementations|implementors|foreign-impls)"', page
    )[0]
    own, _, implemented = page.partition('<h2 id="trait-implementations"')
    yield from (plain(text).split(" {")[0] for text in DECLARATION.findall(own))
    yield from (plain(text) for text in FIELD.findall(own))
    for anchor, text in HEADER.findall(own):
        if not anchor.startswith("impl-"):
            yield plain(text)
    for anchor, text in HEADER.findall(implemented):
        # Of the automatic traits, the others are unstable or follow the compiler.
        if anchor.startswith("impl-") and not re.match(
            r"impl-!?(Freeze|\w*Unpin|\w*UnwindSafe|Structural)", anchor
        ):
            yield plain(text).split(" where ")[0]


for name in sys.argv[1:]:
    item = re.sub(r"/\w+\.(\w+)\.html$", r"::\1", name).replace("/", "::")
    for signature in signatures(Path(name).read_text(encoding="utf-8")):
        if "impl !" not in signature:
            print(f"{item}: {signature}")
