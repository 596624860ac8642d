"""Draws the figures that have a peer as one SVG of paired bars."""

from html import escape

WIDTH, LABELS, BARS, LINE = 760, 330, 330, 40
STYLE = """
text { font: 13px system-ui, sans-serif; fill: #24292f } .heading { font-weight: 600 }
.ours { fill: #2f6f5e } .peer { fill: #b4bbc2 }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .ours { fill: #6fc7ad } .peer { fill: #59636e }
}"""


def draw(groups):
    """`groups` maps a heading to (label, ours, peer's, format). Each pair has its own scale."""
    shapes, y = [], 0
    for heading, pairs in groups.items():
        shapes.append(f'<text class="heading" x="0" y="{y + 22}">{escape(heading)}</text>')
        y += 34
        for label, ours, peers, form in pairs:
            shapes.append(f'<text x="0" y="{y + 19}">{escape(label)}</text>')
            for offset, kind, value in ((0, "ours", ours), (15, "peer", peers)):
                length = BARS * value / max(ours, peers)
                name = "wamp-py" if kind == "ours" else "Orama"
                top, right = y + offset, LABELS + round(length)
                shapes += [
                    f'<path class="{kind}" d="M{LABELS} {top}H{right}v13H{LABELS}z"/>',
                    f'<text x="{right + 6}" y="{top + 11}">{value:{form}} {name}</text>',
                ]
            y += LINE
    size = f'viewBox="0 0 {WIDTH} {y}" width="{WIDTH}"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img">',
        "<title>wamp-py against Orama</title>",
        f"<style>{STYLE}</style>",
    ]
    return "\n".join([*lines, *shapes, "</svg>", ""])
